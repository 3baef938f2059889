//! Words about trees, graphs and points.

use crate::facts::Network;
use crate::pattern::Matching;

/// What the words say of edges or points. The story is searched for these too.
pub(in crate::statement) fn networks(words: &str) -> Vec<Network> {
    let denies = |thing: &'static str| {
        let clauses = words.each(r"\b(?:no|neither|not|n't|without|never)\b[^.;]*|n't [^.;]*");
        clauses
            .iter()
            .any(|clause| clause[0].has(thing) && !clause[0].has("^not (?:necessarily|guaranteed)"))
    };
    let is_simple = words.has(r"graph (?:[a-z$0-9]+ ){0,3}is (?:an? )?(?:[a-z]+,? (?:and )?){0,2}simple|simple,? (?:and |[a-z]+,? ){0,3}graph");
    let is_connected = words.has(concat!(
        r"connected,? (?:and |[a-z]+,? ){0,2}graph|(?:graph|network|it) (?:[a-z$0-9]+ ){0,4}is (?:an? )?(?:[a-z]+,? (?:and )?){0,2}connected(?: and|[,.]|$)",
        r"|(?:reach|get|travel|path|route|way|move|go)\w* .{0,40}(?:from (?:any|every|each) .{0,30}\b(?:any|every|all|each)|between (?:any|every|each) (?:two|pair))",
        r"|reach\w* (?:any|every|each|all) .{0,30}from|(?:any|every|each|all) .{0,30}(?:be reached|reachable) from|from (?:any|every) .{0,40}(?:reach|get to) (?:any|every)",
    ));
    let all = [
        (Network::Tree, words.has(r"\btrees?\b")),
        (Network::Graph, words.has(r"\b(?:graph|edges?|roads?)\b")),
        (Network::Directed, words.has(r"\bdirected|one-way|unidirectional|\boriented|\bdag\b") && !words.has("undirected|bi-?directed|non-directed|non-oriented")),
        (Network::Connected, is_connected && !words.has(r"\b(?:not|if|whether|may)\b|n't|disconnected")),
        (Network::Acyclic, words.has(r"acyclic|\bdag\b|\bforest\b") || denies(r"^\S+ (?:[a-z]+ ){0,3}cycles?(?:[,.]|$)")),
        (Network::Bipartite, words.has("is bipartite")),
        (Network::NoLoops, is_simple || denies(r"loops?\b|\bitself\b")),
        (Network::NoMulti, is_simple || denies(r"(?:multi(?:ple)?|double|parallel|duplicate|repeated)[- ]?(?:edges?|roads?)|(?:multiple|parallel) (?:or|and) |more than one (?:[a-z]+ )?(?:edge|road)|two (?:edges|roads)")
            || words.has(r"(?:at most|no more than) one (?:[a-z]+ )?(?:edge|road)|(?:edges|roads) (?:[a-z]+ ){0,3}are (?:pairwise )?(?:distinct|different)|pair of .{0,60}(?:at most|no more than) once|(?:at most|no more than) one [a-z ]{1,30} between")),
        (Network::NoThreeInLine, words.has(r"no three .{0,50}(?:coll?inear|line)")),
        (Network::Convex, words.has(r"polygon (?:[a-z]+ ){0,2}convex|convex polygon") && !words.has(r"\bnot\b|n't")),
        (Network::Polygon, words.has(r"simple polygon|polygon .{0,30}(?:simple|self-intersect)")),
    ];
    all.into_iter()
        .filter(|(_, is_said)| *is_said)
        .map(|(mark, _)| mark)
        .collect()
}
