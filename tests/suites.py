"""A small suite, in SyntaxGym's JSON."""


def small_suite(noun="keys"):
    def condition(name, *contents):
        regions = [
            {"region_number": number, "content": text} for number, text in zip((1, 2, 4, 5), contents, strict=True)
        ]
        return {"condition_name": name, "regions": regions}

    def item(number, subject):
        conditions = [condition("match", subject, "", " are ", ", too"), condition("clash", subject, "", "is", ", too")]
        return {"item_number": number, "conditions": conditions}

    return {
        "meta": {"name": "small", "metric": "sum", "reference": "Ours"},
        "region_meta": {"1": "subject", "2": "gap", "4": "verb", "5": "end"},
        "predictions": [
            {"type": "formula", "formula": "(4;%match%) < (4;%clash%)"},
            {"type": "formula", "formula": "(2;%match%) = 0 & (*;%clash%) > (4;%clash%)"},
        ],
        "items": [item(7, f"The {noun}"), item(3, "The dogs")],
    }
