from keyring.backend import KeyringBackend


class KeyringInMemory(KeyringBackend):
    """Stands in for the system's, which a build machine does not have."""

    priority = 0  # Or keyring would choose it by itself.

    def __init__(self):
        self.priority, self.kept = 5, {}

    def get_password(self, service, username):
        return self.kept.get((service, username))

    def set_password(self, service, username, password):
        self.kept[service, username] = password

    def delete_password(self, service, username):
        del self.kept[service, username]
