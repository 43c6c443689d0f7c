import ApexCharts from "apexcharts";

window.draw = async (box, options) => {
  const chart = new ApexCharts(box, options);
  await chart.render();
  return chart;
};
