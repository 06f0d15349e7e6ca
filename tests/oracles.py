"""Slow, plain implementations that share no code with the product."""


def one_round(rules, facts):
    found = set()
    for rule in rules:
        bindings = [{}]
        for atom in rule.body:
            bindings = [new for old in bindings for fact in facts if (new := unify(atom, fact, old)) is not None]
        found |= {tuple(binding.get(name, name) for name in rule.head) for binding in bindings}
    return found - set(facts)


def unify(atom, fact, binding):
    binding = dict(binding)
    for name, value in zip(atom, fact, strict=True):
        if (binding.setdefault(name, value) if name.startswith("?") else name) != value:
            return None
    return binding


def naive_closure(rules, facts):
    facts = set(facts)
    while new := one_round(rules, facts):
        facts |= new
    return facts
