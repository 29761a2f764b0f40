"""The two papers' experiments: their models, recipes and grids. `training.grid` runs them."""
