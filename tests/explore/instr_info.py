"""Takes apart what `--gen-instr-info` prints, LLVM's or ours, so that the two can be compared."""

import re


def parts(text):
    """The descriptors, the shared lists, the scheduling classes and the relations, each as a set of lines."""
    lists = re.findall(
        r"^    /\* \d+ \*/ (?:\{ .*|\w+(?:::\w+)?,.*)$", text[text.index("ULL },  // ") :], re.MULTILINE
    )
    classes = re.search(r"::Sched \{\s+enum (?:\w+ )?\{\n(.*?)(?:    SCHED_LIST_END|\})", text, re.DOTALL)[1]
    relations = set()
    for table in re.finditer(
        r"^(?:int (\w+)\(uint16_t Opcode.*\n.*\n.* Table|inline constexpr int32_t (\w+)Table)"
        r"\[\]\[\d+\] = \{\n((?:    \{ \w+, .*\n)*)",
        text,
        re.MULTILINE,
    ):
        rows = table[3].replace("(uint16_t)-1U", "-1").splitlines()
        relations |= {f"{table[1] or table[2]}{row}" for row in rows}
    return {
        "descriptors": set(re.findall(r"^    \{ \d+,\t.*//.*", text, re.MULTILINE)),
        "shared lists": set(lists),
        "scheduling classes": set(classes.splitlines()),
        "relations": relations,
    }
