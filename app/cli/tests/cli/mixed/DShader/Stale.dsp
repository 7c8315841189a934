This root is not in use.
