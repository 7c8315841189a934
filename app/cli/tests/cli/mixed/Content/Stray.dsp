This is in no root.
