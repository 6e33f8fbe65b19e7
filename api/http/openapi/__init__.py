"""The OpenAPI document, made from the same declarations as the routes."""
