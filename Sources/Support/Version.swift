package let productVersion = "1.0.0"
