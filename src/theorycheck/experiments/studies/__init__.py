"""One module for each experiment. Every formula comes from the catalogue, through `theory`."""
