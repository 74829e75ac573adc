"""What Volcano's scheduler does with a gang."""
