"""What machines share, checked once: state classes, blueprints and their charts."""
