from __future__ import annotations

from runtime import Edges, require


class Paths:
    """Searches a graph. It keeps what is found from the latest start, and toward the latest goal.

    In an undirected graph, it keeps every component that it has found.
    """

    def __init__(self, edges: Edges, directed: int) -> None:
        self.edges, self.directed = edges, directed
        self.onward: list[dict[int, list[int]]] = [{}, {}]
        self.found: list[dict[int, set[int]]] = [{}, {}]
        for u, v in edges:
            self.onward[0].setdefault(u, []).append(v)
            self.onward[directed].setdefault(v, []).append(u)

    def search(self, start: int, way: int) -> set[int]:
        order, found = [start], {start}
        for u in order:
            for v in self.onward[way].get(u, []):
                if v not in found:
                    found.add(v)
                    order.append(v)
        return found

    def leads(self, start: int, goal: int) -> bool:
        if start in self.found[0]:
            return goal in self.found[0][start]
        if goal not in self.found[1]:
            found = self.search(start, 0)
            if self.directed:
                self.found = [{start: found}, {goal: self.search(goal, 1)}]
            else:
                self.found[0].update(dict.fromkeys(found, found))
            return goal in found
        return start in self.found[1][goal]


known_paths: dict[int, Paths] = {}


def reachable(item: int, edges: Edges, directed: int, vertices: int, start: int, goal: int) -> bool:
    require(0 <= start < vertices and 0 <= goal < vertices, "an end of a path is not a vertex")
    if item not in known_paths or known_paths[item].edges is not edges:
        known_paths[item] = Paths(edges, directed)
    return known_paths[item].leads(start, goal)
