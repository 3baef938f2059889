"""Rewrites a script in place, so that it counts its blocks and watches its comparisons.

The arguments are the script and traced.py. The site of a block is its first line.
The file `lines` gets them all.
"""

import ast
import sys
from pathlib import Path

COMPARISON = 1 << 31
OPERATORS = {
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}
BRANCHING = (ast.FunctionDef, ast.For, ast.While, ast.If, ast.ExceptHandler)
sites: "list[int]" = []


def add_site(site: int) -> int:
    sites.append(site)
    return len(sites) - 1


def counter(statement: ast.stmt) -> ast.stmt:
    return ast.parse(f"_hw_counts[{add_site(statement.lineno)}] += 1").body[0]


class Instrument(ast.NodeTransformer):
    def generic_visit(self, node: ast.AST) -> ast.AST:
        super().generic_visit(node)
        for field in ("body", "orelse") if isinstance(node, BRANCHING) else ():
            counted: list[ast.stmt] = []
            for statement in getattr(node, field, []):
                if not counted or isinstance(counted[-1], BRANCHING):
                    counted.append(counter(statement))
                counted.append(statement)
            if counted:
                setattr(node, field, counted)
        return node

    def visit_Compare(self, node: ast.Compare) -> ast.expr:
        self.generic_visit(node)
        name = OPERATORS.get(type(node.ops[0]))
        if name is None or len(node.ops) > 1:
            return node
        place = ast.Constant(add_site(COMPARISON | len(sites)))
        holds = ast.Attribute(ast.Name("_hw_operator", ast.Load()), name, ast.Load())
        arguments = [place, holds, node.left, *node.comparators]
        return ast.Call(ast.Name("_hw_compare", ast.Load()), arguments, [])


def main() -> None:
    script, traced = map(Path, sys.argv[1:])
    tree, runtime = ast.parse(script.read_bytes()), traced.read_text()
    Instrument().visit(tree)
    # Imports from `__future__` must stay first.
    futures = [one for one in tree.body if getattr(one, "module", "") == "__future__"]
    rest = [one for one in tree.body if one not in futures]
    tree.body = futures + ast.parse(runtime.replace("= []", f"= {sites}", 1)).body + rest
    script.write_bytes(ast.unparse(tree).encode())
    script.with_name("lines").write_text(" ".join(str(one) for one in sites if one < COMPARISON))


main()
