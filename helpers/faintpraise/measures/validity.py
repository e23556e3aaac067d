VALIDITY: dict = {}
