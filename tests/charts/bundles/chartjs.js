import Chart from "chart.js/auto";
import "chartjs-adapter-date-fns";

window.draw = (box, config) => new Chart(box.appendChild(document.createElement("canvas")), config);
