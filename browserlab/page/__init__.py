"""One tab as the protocol sees it: frames, navigation, dialogs and pictures."""
