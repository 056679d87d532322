"""Both ways between this project and robouse. See docs/reference/robouse.md.

robouse loads `backend` and `harness` by entry point, and only those two import it. We run it as a command.
"""
