"""Finds every subclass of a class."""


def family_of(cls: type) -> list[type]:
    """The class and all classes that derive from it, each once."""
    family, seen = [cls], {id(cls)}
    for member in family:
        for each in type.__subclasses__(member):
            if id(each) not in seen:
                seen.add(id(each))
                family.append(each)
    return family
