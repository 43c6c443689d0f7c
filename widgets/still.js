// Keeps a widget's still up to date in the notebook. After a reload JupyterLab ignores the kernel's own updates of it.

const VIEW_TYPE = "application/vnd.jupyter.widget-view+json";

/**
 * A widget is three outputs: its view, a caption, and its still.
 * @param {any} manager Jupyter's widget manager. Only that of a notebook has a document.
 * @param {{modelId: string, data: Record<string, string>}} still
 */
export function replaceStills(manager, { modelId, data }) {
  const cells = manager && "context" in manager ? manager.context?.model?.cells : null;
  for (const { outputs } of cells ?? []) {
    for (let at = 2; at < (outputs?.length ?? 0); at++) {
      if (outputs.get(at - 2).data[VIEW_TYPE]?.model_id !== modelId) continue;
      const saved = outputs.get(at).data;
      if (Object.entries(data).some(([type, value]) => saved[type] !== value))
        outputs.set(at, { output_type: "display_data", data, metadata: {} });
    }
  }
}
