"""What a machine can do beyond changing state. One that uses none of it pays for none."""
