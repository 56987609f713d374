"""The catalogue of service items. docs/catalogue.md describes it."""
