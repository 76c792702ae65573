"""One module per command, named after it, that defines `command`.

`vocab --help` imports them all, so each imports its feature inside the function.
"""
