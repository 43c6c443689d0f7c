import embed from "vega-embed";

window.draw = async (box, { options, ...spec }) => (await embed(box, spec, options)).view;
