//! Recipes as text, and the recipes made from them.

use super::*;

#[test]
fn a_recipe_survives_its_text() {
    let base = Recipe::new(u64::MAX)
        .sized(Size::UpTo(9))
        .fix("n", -3)
        .values_up_to(5);
    for spec in USUAL.iter().map(|source| spec(source)) {
        for recipe in base
            .sweep(&spec)
            .into_iter()
            .chain([base.clone().packed(9).sized(Size::Largest)])
        {
            let text = recipe.to_string();
            assert!(
                text.bytes()
                    .all(|byte| byte.is_ascii_alphanumeric() || b"=,.-".contains(&byte))
            );
            assert_eq!(text.parse(), Ok(recipe));
        }
    }
}

#[test]
fn a_mistake_in_a_recipe_is_named() {
    let tree = spec("n: 1..9; tree(n)");
    for (recipe, message) in [
        ("shape=chian", "did you mean `chain`?"),
        ("shap=chain", "did you mean `shape`?"),
        ("root=nowhere", "use one of: top, end"),
        ("arity=1", "from 2 up"),
        ("chain", "has no `=`"),
        ("seed=x", "`seed=x` in the recipe needs a whole number"),
        (
            "set.m=3",
            "`m` is not an integer of the spec; use one of: n",
        ),
        ("letters=first", "no use for `letters`"),
    ] {
        let error = recipe
            .parse()
            .and_then(|recipe| tree.exceeded(&recipe))
            .unwrap_err();
        assert!(error.to_string().contains(message), "{error}");
    }
}

#[test]
fn a_sweep_holds_every_value_of_every_choice_that_matters() {
    for spec in USUAL.iter().map(|source| spec(source)) {
        let sweep = Recipe::new(1).sweep(&spec);
        assert!((50..=300).contains(&sweep.len()), "{}", sweep.len());
        assert!(sweep.iter().all(|recipe| spec.exceeded(recipe).is_ok()));
        let texts: String = sweep.iter().map(|recipe| format!("{recipe},")).collect();
        for choice in Recipe::choices() {
            for value in choice.values {
                let matters = spec
                    .exceeded(&Recipe::new(0).with(choice.name, value).unwrap())
                    .is_ok();
                assert_eq!(
                    texts.contains(&format!(",{}={value},", choice.name)),
                    matters,
                    "{value}"
                );
            }
        }
    }
}

#[test]
fn what_the_base_chose_stays() {
    let spec = spec(MARKED_TREES);
    let base: Recipe = "size=30,shape=broom,set.t=2".parse().unwrap();
    let mut recipes = base.sweep(&spec);
    for index in 0..200 {
        let swarmed = base.swarm(&spec, index);
        let mutant = swarmed.mutate(&spec, &base, index);
        assert_ne!(mutant, swarmed);
        recipes.extend(mutant.plainer(&spec, &base));
        recipes.extend([swarmed, mutant]);
    }
    for text in recipes.iter().map(Recipe::to_string) {
        assert!(
            text.contains(",size=30,shape=broom") && text.ends_with(",set.t=2"),
            "{text}"
        );
    }
}

#[test]
fn plainer_recipes_end_at_an_input_with_nothing_random() {
    let spec = spec("n: 1..4; tree(n, weights: 1..9)");
    let base = Recipe::new(1).sized(Size::Largest);
    let plainer = |recipe: &Recipe| recipe.plainer(&spec, &base).pop();
    let plainest = std::iter::successors(Some(base.clone()), plainer)
        .take(100)
        .last()
        .unwrap();
    assert_eq!(plainer(&plainest), None);
    assert_eq!(
        spec.to_bytes(&sample(&spec, &plainest)),
        b"4\n1 2 1\n2 3 1\n3 4 1\n"
    );
}

#[test]
fn a_description_names_only_what_matters() {
    let recipe: Recipe = "shape=caterpillar,edges=leaves-first,values=distinct,grid=maze"
        .parse()
        .unwrap();
    let spec = spec("n: 1..9; tree(n); ints(n, 1..99)");
    assert_eq!(
        recipe.describe(&spec),
        "caterpillar, leaves first, all values distinct"
    );
}

#[test]
fn an_early_large_input_asks_for_nearly_the_longest_possible_distance() {
    let source = "n: 2..300, q: 1..300; tree(n, weights: 1..99); repeat q { u: 1..n, v: 1..n }";
    let spec = Spec::parse(source).unwrap();
    let longest_asked = |recipe: &Recipe| {
        let text = String::from_utf8(spec.to_bytes(&spec.sample(recipe).unwrap())).unwrap();
        let numbers = |line: &str| line.split(' ').map(|word| word.parse().unwrap()).collect();
        let lines: Vec<Vec<usize>> = text.lines().map(numbers).collect();
        let (edges, queries) = lines[1..].split_at(lines[0][0] - 1);
        let distance = |query: &Vec<usize>| {
            let mut known = vec![None; edges.len() + 2];
            known[query[0]] = Some(0);
            while known[query[1]].is_none() {
                for edge in edges {
                    for (from, to) in [(edge[0], edge[1]), (edge[1], edge[0])] {
                        known[to] = known[to].or(known[from].map(|sum| sum + edge[2]));
                    }
                }
            }
            known[query[1]]
        };
        queries.iter().take(20).filter_map(distance).max()
    };
    let early = &Recipe::new(1).sweep(&spec)[..6];
    assert!(early.iter().filter_map(longest_asked).max() >= Some(290 * 99));
}

#[test]
fn choices_beyond_a_base_can_be_unmade() {
    let spec = Spec::parse("n: 1..9; tree(n); ints(n, 1..9)").unwrap();
    let recipe = |text: &str| text.parse::<Recipe>().unwrap();
    let found = recipe("size=5,shape=star,values=few,labels=dfs,grid=maze");
    let beyond = found.choices_beyond(&recipe("labels=dfs"), &spec);
    assert_eq!(beyond, ["shape", "values"]);
    let plainer = recipe("size=5,values=few,labels=dfs,grid=maze");
    assert_eq!(found.without("shape"), plainer);
}
