import Chart from "chart.js-2";

window.draw = (box, config) => new Chart(box.appendChild(document.createElement("canvas")), config);
