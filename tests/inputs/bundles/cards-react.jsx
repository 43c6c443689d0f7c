// The same products in the card and list components of several libraries. ?library= picks one.
import "@mantine/core/styles.css";
import "@shoelace-style/shoelace/dist/components/badge/badge.js";
import "@shoelace-style/shoelace/dist/components/card/card.js";
import * as Mantine from "@mantine/core";
import * as Mui from "@mui/material";
import * as Ant from "antd";
import { flushSync } from "react-dom";
import { createRoot } from "react-dom/client";

const products = ["Kettle", "Teapot", "Milk jug", "Sugar bowl", "Tray", "Strainer", "Caddy"].map((name, at) => ({
  name,
  words: `A ${name.toLowerCase()} that will last for many years`,
  price: `$${10 + at}.50`,
  isNew: at % 3 === 1,
  stars: (at % 5) + 1,
}));

const MuiCards = () => (
  <Mui.Grid container spacing={2}>
    {products.map((each) => (
      <Mui.Grid key={each.name} size={4}>
        <Mui.Card>
          <Mui.CardContent>
            {each.isNew && <Mui.Chip label="New" />}
            <Mui.Typography variant="h5" component="div">
              {each.name}
            </Mui.Typography>
            <Mui.Typography variant="body2">{each.words}</Mui.Typography>
            <Mui.Rating value={each.stars} readOnly />
            <Mui.Typography variant="body2">{each.price}</Mui.Typography>
          </Mui.CardContent>
          <Mui.CardActions>
            <Mui.Button>Add to cart</Mui.Button>
          </Mui.CardActions>
        </Mui.Card>
      </Mui.Grid>
    ))}
  </Mui.Grid>
);

const MuiList = () => (
  <Mui.List>
    {products.flatMap((each) => [
      <Mui.ListItem key={each.name} secondaryAction={each.price}>
        <Mui.ListItemText primary={each.name} secondary={each.words} />
        {each.isNew && <Mui.Chip label="New" />}
      </Mui.ListItem>,
      <Mui.Divider key={each.words} component="li" />,
    ])}
  </Mui.List>
);

const AntList = () => (
  <Ant.List
    dataSource={products}
    pagination={{ pageSize: 4 }}
    renderItem={(each) => (
      <Ant.List.Item actions={[<Ant.Button key="add">Add to cart</Ant.Button>]}>
        <Ant.List.Item.Meta title={each.name} description={each.words} />
        {each.isNew && <Ant.Tag>New</Ant.Tag>}
        <div>{each.price}</div>
      </Ant.List.Item>
    )}
  />
);

const AntCards = () => (
  <Ant.Row gutter={16}>
    {products.map((each) => {
      const card = (
        <Ant.Card title={each.name} extra={each.price}>
          <p>{each.words}</p>
        </Ant.Card>
      );
      return (
        <Ant.Col key={each.name} span={8}>
          {each.isNew ? <Ant.Badge.Ribbon text="New">{card}</Ant.Badge.Ribbon> : card}
        </Ant.Col>
      );
    })}
  </Ant.Row>
);

const MantineCards = () => (
  <Mantine.MantineProvider>
    <Mantine.SimpleGrid cols={3}>
      {products.map((each) => (
        <Mantine.Card key={each.name} withBorder>
          <Mantine.Group justify="space-between">
            <Mantine.Text fw={600}>{each.name}</Mantine.Text>
            {each.isNew && <Mantine.Badge tt="none">New</Mantine.Badge>}
          </Mantine.Group>
          <Mantine.Text size="sm">{each.words}</Mantine.Text>
          <Mantine.Text>{each.price}</Mantine.Text>
          <Mantine.Button>Add to cart</Mantine.Button>
        </Mantine.Card>
      ))}
    </Mantine.SimpleGrid>
  </Mantine.MantineProvider>
);

const ShoelaceCards = () =>
  products.map((each) => (
    <sl-card key={each.name}>
      <strong>{each.name}</strong>
      {each.isNew && <sl-badge>New</sl-badge>}
      <div>{each.words}</div>
      <div slot="footer">{each.price}</div>
    </sl-card>
  ));

const lists = { MuiCards, MuiList, AntList, AntCards, MantineCards, ShoelaceCards };
const List = lists[new URLSearchParams(location.search).get("library")];
flushSync(() => createRoot(document.querySelector("#root")).render(<List />));
window.ready = true;
