"""What runs machines: the module registry, the manager and its frame."""
