"""What compiled rules call: the operations on stats, things, menus, turns and maps."""
