"""The Chrome DevTools Protocol: transports, the connection, sessions and page scripts."""
