import Plotly from "plotly.js-dist-min";

window.draw = async (box, { data, layout }) => {
  await Plotly.newPlot(box, data, layout);
  return { extend: (points, traces) => Plotly.extendTraces(box, points, traces) };
};
