"""Form controls: text, numbers, checkboxes, sliders, editors and uploads."""
