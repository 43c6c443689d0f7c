import * as echarts from "echarts";

window.draw = (box, { renderer, ...option }) => {
  const chart = echarts.init(box, null, { renderer });
  chart.setOption(option);
  return chart;
};
