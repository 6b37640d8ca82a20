"""What a machine is made of, checked once and shared: state classes and their charts."""
