"""A scene as plain data, the kinds of thing in it, its graph and its file format."""
