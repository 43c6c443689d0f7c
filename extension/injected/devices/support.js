function hasWebHid() {
  return "hid" in navigator;
}
