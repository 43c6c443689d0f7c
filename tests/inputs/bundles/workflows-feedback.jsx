// Shows the answer to a save as the component that the page's ?as= names. Nothing but its look tells a refusal.
import "@mantine/core/styles.css";
import "element-plus/dist/index.css";
import "quasar/dist/quasar.css";
import { MantineProvider, Alert as MantineAlert, TextInput } from "@mantine/core";
import { Alert, Snackbar, TextField } from "@mui/material";
import { Alert as AntAlert, message } from "antd";
import { ElMessage, ElNotification } from "element-plus";
import { createDiscreteApi } from "naive-ui";
import { Notify, Quasar } from "quasar";
import { createRoot } from "react-dom/client";
import { createApp } from "vue";

const root = createRoot(document.querySelector("main"));
const mantine = (child) => root.render(<MantineProvider>{child}</MantineProvider>);

const components = {
  "mui-snackbar": (kind, text) =>
    root.render(
      <Snackbar open>
        <Alert severity={kind}>{text}</Alert>
      </Snackbar>,
    ),
  "mui-field": (kind, text) => root.render(<TextField error={kind === "error"} helperText={text} />),
  "mantine-alert": (kind, text) =>
    mantine(
      <MantineAlert color={kind === "error" ? "red" : "green"} title="Huom">
        {text}
      </MantineAlert>,
    ),
  "mantine-field": (kind, text) => mantine(kind === "error" ? <TextInput error={text} /> : <p>{text}</p>),
  "antd-message": (kind, text) => message[kind](text),
  "antd-alert": (kind, text) => root.render(<AntAlert type={kind} message={text} />),
  "element-message": (kind, text) => ElMessage[kind](text),
  "element-notification": (kind, text) => ElNotification({ type: kind, message: text }),
  "naive-message": (kind, text) => createDiscreteApi(["message"]).message[kind](text),
  "quasar-notify": (kind, text) => {
    createApp({}).use(Quasar, { plugins: { Notify } });
    Notify.create({ type: kind === "error" ? "negative" : "positive", message: text });
  },
};

document.querySelector("#save").onclick = async () => {
  const answer = await fetch("/workflows/save", { method: "POST", body: document.querySelector("#person").value });
  const [kind, text] = await answer.json();
  components[new URLSearchParams(location.search).get("as")](kind, text);
};
window.ready = true;
