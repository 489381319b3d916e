"""The printed forms of a database, as llvm-tblgen writes them."""
