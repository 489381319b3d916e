"""One module or package for each command. They stand on `model`, and none is imported before it is used."""
