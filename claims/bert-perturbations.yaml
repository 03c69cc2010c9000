format: 1
paper:
  title: Probing the Embedding Space of Transformers via Minimal Token Perturbations
  arxiv: "2506.18011"

# Six claims got their `looks` after a quick result had been seen, and before a standard one was read.
# As written, the experiments follow the paper. `scales`, at the end, cuts them down.
experiments:
  shifts:
    uses: token-shifts
    with: &paper
      model: philipobiorah/bert-imdb-model
      dataset: stanfordnlp/imdb
      tokens: 60
  shifts-embedded:
    uses: token-shifts
    with: {<<: *paper, search_position: 49}
  picks:
    uses: token-pick-counts
    with: {<<: *paper, texts: 500, samples: 10}
  picks-embedded:
    uses: token-pick-counts
    with: {<<: *paper, texts: 500, samples: 10, search_position: 49}
  commonness:
    uses: shift-by-commonness
    with: *paper
  commonness-embedded:
    uses: shift-by-commonness
    with: {<<: *paper, search_position: 49}
  accuracy:
    uses: classifier-accuracy
    with: {<<: *paper, texts: 10000}
  distances:
    uses: swap-distances
    with: {<<: *paper, ranks: [1, 2, 3, 4, 5]}
  controls:
    uses: swap-distances
    with: {<<: *paper, ranks: [1], swaps: [minimal, random, maximal], metrics: [cosine, l2]}
  tuned:
    uses: swap-distances
    with: {<<: *paper, ranks: [1]}
  pretrained:
    uses: swap-distances
    with: {<<: *paper, ranks: [1], model: google-bert/bert-base-uncased}
  recovery:
    uses: token-recovery
    with: {<<: *paper, positions: 58, search_position: 49}
  erasure:
    uses: layer-erasure
    with: {<<: *paper, k: [1, 4, 10], rankings: [top, random]}
  erasure-both-ends:
    uses: layer-erasure
    with: {<<: *paper, k: [1, 4, 10], rankings: [top, bottom, random]}
  erasure-signed:
    uses: layer-erasure
    with: {<<: *paper, k: [1, 4, 10], rankings: [top, random], score: signed}

claims:
  - id: least-shifting-tokens-are-punctuation-and-numbers
    statement: The swaps that move the embedding least are mostly of punctuation and numbers.
    source: Section 3.1
    falsifier: At most half of the five least-shifting tokens of a review are punctuation or numbers.
    checks:
      - &symbols
        id: share-of-picks
        experiment: shifts
        where: {picked_l2: 1}
        measure: punctuation_or_number
        unit: text
        pool: [position]
        expect: {above: 0.5}
        why: '"Mostly" means more than half. The paper''s Figure 1 puts it near 0.7.'
    estimates:
      - &symbol-share
        id: share-with-neighbours-found-after-layer-norm
        experiment: shifts-embedded
        where: {picked_l2: 1}
        measure: punctuation_or_number
        unit: text
        pool: [position]
    plots:
      - kind: bars
        title: Picks in 500 reviews under L2, as in the paper's Figure 1
        experiment: picks
        where: {picked: true}
        x: token
        y: picks_l2
        top: 20
        unit: sample
        scales: &full [standard, paper]

  - id: punctuation-and-numbers-lead-per-occurrence
    by: re-test
    statement: Punctuation and numbers are picked because they shift little, not only because they are frequent.
    source: Section 3.1
    falsifier: Their share of the picks is no larger than their share of all tokens.
    checks:
      - <<: *symbols
        id: share-of-picks-over-share-of-tokens
        ratio: {picked_l2: [1, [0, 1]]}
        where: {}
        expect: {above: 1}
        why: At 1, each occurrence of them is picked as often as the average token's.
    plots:
      - kind: bars
        title: Picks for each occurrence, among tokens that occur 20 times or more
        experiment: picks
        where: {occurrences: {from: 20}}
        x: token
        y: pick_rate
        top: 20
        scales: *full

  - id: norms-pick-the-same-tokens
    statement: L1, L2 and L-inf choose nearly the same least-shifting tokens.
    source: Section 3.1
    falsifier: The counts of picks under two norms correlate below 0.9, or below 0.8 in rank among the top 20.
    scales: *full
    checks:
      - &pearson
        id: pearson-l2-l1
        experiment: picks
        where: {picked: true}
        measure: picks_l2
        correlation: picks_l1
        fit: within
        unit: sample
        expect: {above: 0.9}
        why: The paper prints 0.99, and offers correlations down to 0.92 as near agreement.
        vary: {experiment: [picks, picks-embedded]}
      - {<<: *pearson, id: pearson-l2-linf, correlation: picks_linf}
      - {<<: *pearson, id: pearson-l1-linf, measure: picks_l1, correlation: picks_linf}
      - &spearman
        <<: *pearson
        id: top-20-spearman-l2-l1
        where: {place: {to: 20}}
        ranks: true
        expect: {above: 0.8}
        why: The lowest printed value is 0.92, and from 20 entries its 95% interval reaches down to 0.8.
      - {<<: *spearman, id: top-20-spearman-l2-linf, correlation: picks_linf}
      - {<<: *spearman, id: top-20-spearman-l1-linf, measure: picks_l1, correlation: picks_linf}
    estimates:
      - {<<: *symbol-share, id: l2-positions-that-l1-picks, experiment: shifts, measure: picked_l1}
      - {<<: *symbol-share, id: l2-positions-that-linf-picks, experiment: shifts, measure: picked_linf}
    note: &other-search >-
      The Pearson checks hang on a choice that the paper leaves open. The locked checks look for neighbours
      in the word table. A variant looks after LayerNorm, which reproduces the paper's example and
      its Pearson correlations, and so is probably what the paper did. It was added after the first
      verdict was seen, and decides nothing.

  - id: norms-agree-without-the-comma
    by: re-test
    statement: The agreement between the norms is not owed to the comma, which is half of all picks.
    source: Section 3.1
    falsifier: Without the comma, the counts of picks under two norms correlate below 0.9.
    scales: *full
    checks:
      - &no-comma
        <<: *pearson
        where: {picked: true, token: {not: [","]}}
      - {<<: *no-comma, id: pearson-l2-linf, correlation: picks_linf}
      - {<<: *no-comma, id: pearson-l1-linf, measure: picks_l1, correlation: picks_linf}
    note: *other-search

  - id: rare-tokens-shift-more
    statement: Swapping a rarer token moves the embedding further.
    source: Section 3.2
    falsifier: The shift does not fall with commonness, or does so only when junk entries may be neighbours.
    note: >-
      The paper prints no statistics for this line. Refitting the points of its Figure 2 gives a
      slope of -5.21, an intercept of 18.73 and an R2 of 0.17.
    checks:
      - id: slope
        experiment: commonness
        measure: shift
        slope: commonness
        unit: token
        each: entries
        expect: {below: 0}
        why: The paper claims a direction and no size.
    estimates:
      - &line
        id: intercept
        experiment: commonness
        measure: shift
        intercept: commonness
        unit: token
        each: entries
      - {<<: *line, id: r-squared, intercept: null, r_squared: commonness}
      - {<<: *line, id: share-of-junk-neighbours, intercept: null, measure: junk_neighbour, each: [], where: {entries: all}}
      - <<: *line
        id: slope-with-neighbours-found-after-layer-norm
        experiment: commonness-embedded
        intercept: null
        slope: commonness
        scales: *full
    plots:
      - kind: scatter
        title: Embedding shift by commonness, as in the paper's Figure 2
        experiment: commonness
        x: commonness
        y: shift
        panels: entries
      - kind: curve
        title: Mean shift in each bin of commonness
        experiment: commonness
        x: bin
        y: shift
        by: entries
        unit: token

  - id: distance-grows-with-depth
    statement: The distance that a minimal swap causes is larger in late layers than in early ones.
    source: Section 3.3
    central: true
    falsifier: It is no larger in the last third of the layers, the last one aside, than in the first third.
    looks: &early-looks [100, 250]
    preconditions: &accurate
      - &classifier
        id: classifier-is-accurate
        experiment: accuracy
        measure: correct
        unit: text
        expect: {above: 0.8}
        why: Below 80% on the reviews as they are cut, the model is not the sentiment classifier that the claim is about.
        scales: *full
    checks:
      - &rise
        id: late-over-early
        experiment: distances
        where: {positions: all}
        measure: distance
        unit: text
        pool: [rank, layer]
        ratio: &late-early
          depth: [&late {from: 0.66, to: 0.99}, &early {from: 0.01, to: 0.34}]
        expect: {above: 1}
        why: The paper claims a direction. Its Figure 3 gives about 1.4.
    plots:
      - &curve
        kind: curve
        title: Distance by layer and rank
        experiment: distances
        where: {positions: all}
        x: layer
        y: distance
        by: rank
        unit: text

  - id: distance-rises-at-every-layer-but-the-last
    statement: The distance grows from each layer to the next, apart from the last.
    source: Section 3.3
    falsifier: It falls at some step between layers 0 and 11.
    note: This is the paper's wording. Its own Figure 3 falls at layers 10 and 11.
    looks: *early-looks
    scales: *full
    preconditions: *accurate
    checks:
      - id: each-step
        experiment: distances
        where: {positions: all, from_top: {from: 1}}
        measure: distance
        unit: text
        pool: [rank]
        steps: layer
        expect: {above: 0}
        why: The paper claims a direction and no size.

  - id: distance-peaks-near-layer-9
    statement: The distance rises to a peak near layer 9.
    source: Figure 3
    falsifier: It is no larger in layers 8 to 10 than in layers 4 to 7, or than in layer 11.
    note: &in-figure-3 >-
      The paper's Figure 3 shows this. A model tuned briefly, reading the ends of reviews, may differ.
    looks: *early-looks
    scales: *full
    preconditions: *accurate
    checks:
      - &peak
        <<: *rise
        id: above-the-layers-before
        ratio: {layer: [{from: 8, to: 10}, {from: 4, to: 7}]}
        why: A peak lies above both of its sides, as layers 8 to 10 do in the figure.
      - {<<: *peak, id: above-the-layer-after, ratio: {layer: [{from: 8, to: 10}, 11]}}

  - id: rise-survives-normalising
    statement: The rise with depth is a growing change in the states, not a growth of their scale.
    source: Section 3.3
    central: true
    falsifier: Divided by the state's norm, or taken as a cosine, the distance is no larger in late layers than in early ones.
    note: The paper never normalises. This is the review's test of its claim that information is intermixed.
    looks: *early-looks
    preconditions: [*classifier, {<<: *rise, id: raw-distance-rises, scales: *full}]
    checks:
      - &normalised
        <<: *rise
        id: relative
        measure: relative
        why: The review asks whether the trend is still there once scale is removed.
      - {<<: *normalised, id: cosine, measure: cosine}
      - &by-l2
        <<: *normalised
        id: relative-with-l2-neighbours
        experiment: controls
        where: {positions: all, swap: minimal, metric: l2}
        why: The review asks whether it holds for neighbours chosen by L2. They are found in the word table, before LayerNorm.
      - {<<: *by-l2, id: cosine-with-l2-neighbours, measure: cosine}
    plots:
      - {<<: *curve, title: Distance over the state's norm, y: relative}
      - {<<: *curve, title: Cosine distance, y: cosine}

  - id: hidden-norms-grow-with-depth
    by: review
    statement: BERT's hidden states grow with depth, which alone could raise the distance.
    falsifier: Their norm is no larger in late layers than in early ones.
    looks: *early-looks
    preconditions: *accurate
    checks:
      - {<<: *rise, measure: norm, why: The review claims a direction and no size.}
    plots:
      - {<<: *curve, title: Norm of the clean state, where: {positions: all, rank: 1}, y: norm, by: null}

  - id: rise-is-particular-to-minimal-swaps
    by: re-test
    statement: The rise says something about minimal swaps, beyond how deep layers answer any change.
    source: Section 3.3
    falsifier: The distance after a random or a maximal swap at the same position grows by as large a factor.
    note: The paper swaps only minimally and has no baseline. The review asks for these two.
    preconditions: *accurate
    checks:
      - &against-random
        id: growth-beyond-random
        experiment: controls
        where: {positions: all, metric: cosine}
        measure: relative
        unit: text
        pool: [layer]
        difference:
          - &minimal-growth {where: {swap: minimal}, ratio: *late-early}
          - {where: {swap: random}, ratio: *late-early}
        expect: {above: 0}
        why: The review asks for both baselines. At 0, the growth is that of any swap.
      - <<: *against-random
        id: growth-beyond-maximal
        difference: [*minimal-growth, {where: {swap: maximal}, ratio: *late-early}]
    estimates:
      - id: late-over-early
        experiment: controls
        where: {positions: all}
        measure: relative
        unit: text
        pool: [layer]
        ratio: *late-early
        each: [swap, metric]
    plots:
      - &controls
        <<: *curve
        title: Raw distance after minimal, random and maximal swaps
        experiment: controls
        by: swap
        panels: metric
      - {<<: *controls, title: Distance over the state's norm, y: relative}
      - {<<: *controls, title: Cosine distance, y: cosine}

  - id: swap-spreads-to-other-positions
    statement: Input information is more intermixed in deeper layers.
    source: Section 3.3
    falsifier: The positions that were not swapped move no more, for their size, in late layers than in early ones.
    looks: *early-looks
    preconditions: *accurate
    note: >-
      The other positions start at a distance of zero, so almost any transformer would pass.
    checks:
      - {<<: *rise, where: {positions: rest}, measure: relative, why: The paper claims a direction and no size.}
    estimates:
      - id: late-over-early-at-the-swapped-position
        experiment: distances
        where: {positions: swapped}
        measure: relative
        unit: text
        pool: [rank, layer]
        ratio: *late-early
    plots:
      - &apart
        <<: *controls
        title: The swapped position and the rest, raw
        where: {positions: [swapped, rest], metric: cosine}
        panels: positions
      - {<<: *apart, title: "The swapped position and the rest, over the state's norm", y: relative}

  - id: last-layer-drop-comes-from-fine-tuning
    statement: The distance drops at the last layer because the model was fine-tuned.
    source: Section 3.3
    falsifier: The fine-tuned model has no drop, the pretrained model has one as well, or tuning does not deepen it.
    note: >-
      The paper does not test this. A model tuned briefly may show less of an effect of tuning than
      the paper's, but the check on the pretrained model does not depend on that.
    scales: *full
    looks: [100]
    preconditions: *accurate
    checks:
      - &drop
        id: drop-when-fine-tuned
        experiment: tuned
        where: {positions: all}
        measure: distance
        unit: text
        ratio: &last-step {from_top: [0, 1]}
        expect: {below: 1}
        why: There must be a drop to explain.
      - <<: *drop
        id: no-drop-when-pretrained
        experiment: pretrained
        expect: {above: 0.9}
        why: In Figure 3 the distance falls by 28%. A fall of 10% would be over a third of that without any tuning.
      - <<: *drop
        id: tuning-deepens-the-drop
        ratio: null
        difference: [{experiment: tuned, ratio: *last-step}, {experiment: pretrained, ratio: *last-step}]
        expect: {below: 0}
        why: A cause must make a difference.
    plots:
      - {<<: *curve, title: The fine-tuned model, experiment: tuned, by: null}
      - {<<: *curve, title: The pretrained model, experiment: pretrained, by: null}
      - {<<: *curve, title: "The pretrained model, over the state's norm", experiment: pretrained, y: relative, by: null}

  - id: last-layer-drop-survives-normalising
    by: re-test
    statement: The drop at the last layer is a smaller change in the states, not a smaller scale.
    source: Section 3.3
    falsifier: Divided by the state's norm, or taken as a cosine, the distance does not drop at the last layer.
    looks: *early-looks
    scales: *full
    preconditions: [*classifier, *drop]
    checks:
      - &normalised-drop
        <<: *drop
        id: relative
        experiment: distances
        measure: relative
        pool: [rank]
        why: The review asks whether the curve's shape is still there once scale is removed.
      - {<<: *normalised-drop, id: cosine, measure: cosine}
    estimates:
      - &scale-step
        id: norm-last-over-previous
        experiment: tuned
        where: {positions: all}
        measure: norm
        unit: text
        ratio: *last-step
      - {<<: *scale-step, id: relative-when-pretrained, experiment: pretrained, measure: relative}

  - id: first-two-ranks-move-states-less
    statement: The two least-shifting swaps move the hidden states less, and ranks 3 to 5 are alike.
    source: Section 3.3
    falsifier: Rank 1 or 2 moves them as far as ranks 3 to 5, or two of those differ by more than 8%.
    note: *in-figure-3
    scales: *full
    preconditions: *accurate
    checks:
      - &ranks
        <<: *rise
        id: rank-1-below
        where: {positions: all, depth: {from: 0.01, to: 0.99}}
        ratio: {rank: [1, [3, 4, 5]]}
        expect: {below: 1}
        why: The paper claims a direction and no size.
      - {<<: *ranks, id: rank-2-below, ratio: {rank: [2, [3, 4, 5]]}}
      - &alike
        <<: *ranks
        id: ranks-3-and-4-alike
        ratio: {rank: [3, 4]}
        expect: {between: [0.92, 1.087]}
        why: In Figure 3, rank 2 lies 8% under ranks 3 to 5, and the paper calls that a difference.
      - {<<: *alike, id: ranks-3-and-5-alike, ratio: {rank: [3, 5]}}
      - {<<: *alike, id: ranks-4-and-5-alike, ratio: {rank: [4, 5]}}
    plots:
      - {<<: *curve, title: "Distance by layer on all the reviews, as in the paper's Figure 3"}

  - id: spread-grows-with-depth
    statement: The distance varies more between reviews in deeper layers.
    source: Section 3.3
    falsifier: Its standard deviation does not grow from layer 0 to 4 to 11.
    looks: *early-looks
    scales: *full
    preconditions: *accurate
    checks:
      - id: sd-grows
        experiment: distances
        where: {positions: all, layer: [0, 4, 11], rank: [1, 5]}
        measure: distance
        statistic: sd
        unit: text
        steps: layer
        each: rank
        expect: {above: 0}
        why: The paper claims a direction. For these ranks the bars of Figure 3 at least double at each step.

  - id: late-states-lose-their-token
    statement: Hidden states map back to their own token in early layers, and from layer 8 on they no longer do.
    source: Section 3.3
    falsifier: At some layer from 8 on most states are still nearest to their own token, or at an earlier one most are not.
    note: The paper shows one token, which stays nearest through layer 9.
    scales: *full
    preconditions: *accurate
    checks:
      - &recovered
        id: recovered-before-layer-8
        experiment: recovery
        where: {layer: {to: 7}}
        measure: top_1
        unit: text
        each: layer
        expect: {above: 0.5}
        why: The paper gives no rate, so a layer is judged by most of its states.
      - {<<: *recovered, id: lost-from-layer-8, where: {layer: {from: 8}}, expect: {below: 0.5}}
    plots:
      - &recovery {kind: curve, title: States nearest to their own token, experiment: recovery, x: layer, y: top_1, unit: text}
      - {<<: *recovery, title: States with their own token among the nearest five, y: top_5}

  - id: early-layers-explain-better-than-chance
    statement: Early layers are usable proxies for explanations.
    source: Section 5
    central: true
    falsifier: Erasing the tokens that early layers rank highest lowers the prediction no more than erasing random tokens, or the lowest.
    scales: *full
    looks: [50]
    preconditions: *accurate
    checks:
      - &faithful
        id: top-beyond-random
        experiment: erasure
        where: {depth: *early}
        measure: drop
        unit: text
        pool: [layer, k]
        difference: {ranking: [top, random]}
        each: method
        expect: {above: 0}
        why: The review's test is failed by a ranking that is no better than a random one.
      - <<: *faithful
        id: top-beyond-bottom
        experiment: erasure-both-ends
        difference: &both-ends {ranking: [top, bottom]}
        why: The review's score is the drop for the top tokens against that for the bottom ones.
    estimates:
      - &beyond-random
        id: top-beyond-random-in-late-layers
        experiment: erasure
        where: {depth: *late}
        measure: drop
        unit: text
        pool: [layer, k]
        difference: {ranking: [top, random]}
        each: method
      - {<<: *beyond-random, id: top-beyond-random-by-signed-sum, experiment: erasure-signed, where: {depth: *early}}
    plots:
      - &erased
        kind: curve
        title: Drop in the predicted class's probability, over all k
        experiment: erasure-both-ends
        x: layer
        y: drop
        by: ranking
        panels: method
        pool: [k]
        unit: text

  - id: early-layers-explain-better-than-late
    statement: Early layers are better proxies for explanations than late ones.
    source: Section 5
    central: true
    falsifier: Erasing the tokens that late layers rank highest lowers the prediction at least as much.
    note: >-
      The paper computes no measure of explanation quality, so this is the review's test. The last
      layer is left out, because only its first token has any gradient. Ranking tokens by the signed
      sum, not the norm, can reverse the order of the layers; see the estimate.
    scales: *full
    preconditions: *accurate
    checks:
      - &early-late
        <<: *faithful
        id: top-early-beyond-late
        where: {ranking: top}
        difference: {depth: [*early, *late]}
        why: The review's test is failed by early layers that are no more faithful than late ones.
      - <<: *early-late
        id: top-minus-bottom-early-beyond-late
        experiment: erasure-both-ends
        where: {}
        difference:
          - {where: {depth: *early}, difference: *both-ends}
          - {where: {depth: *late}, difference: *both-ends}
    estimates:
      - <<: *beyond-random
        id: top-early-beyond-late-by-signed-sum
        experiment: erasure-signed
        where: {ranking: top}
        difference: {depth: [*early, *late]}
    plots:
      - {<<: *erased, title: Drop after deleting k tokens, experiment: erasure, where: {method: delete}, panels: k, pool: []}
      - {<<: *erased, title: Drop after masking k tokens, experiment: erasure, where: {method: mask}, panels: k, pool: []}

deviations:
  - experiments: [shifts, shifts-embedded, picks, picks-embedded, accuracy, distances, controls, tuned, pretrained, recovery, erasure, erasure-both-ends, erasure-signed]
    assumed: >-
      The paper names neither its reviews nor a length. Reviews are drawn by a seeded hash and cut
      to 60 tokens, the length of its one example.
  - experiments: [shifts, picks, commonness, distances, controls, tuned, pretrained]
    assumed: >-
      The paper does not define its embedding. Neighbours are found in the word table, special
      tokens aside, and shifts are measured at hidden state 0, which matches its magnitudes. The
      word table does not give the neighbours in the paper's example, so four claims are repeated
      with the search that does.
  - experiments: [shifts-embedded, picks-embedded, commonness-embedded, recovery]
    assumed: >-
      Vocabulary entries are compared as hidden state 0 at position 49, which reproduces the
      neighbours in the paper's example.
  - experiments: [picks, picks-embedded]
    assumed: >-
      Ten disjoint samples of 500 reviews are counted, to put an interval on a statistic of one.
      Correlations cover the tokens that some norm picks, and the top 20 is by the three norms' sum.
  - experiments: [commonness, commonness-embedded]
    assumed: Tokens are counted in the test split, and each is put at a random position, since its sentence plays no other part.
  - experiments: [distances, controls, tuned, pretrained]
    assumed: A distance is the norm over all positions together, and a rank orders the positions of a review.
  - experiments: [erasure, erasure-both-ends, erasure-signed]
    assumed: >-
      Gradient x activation is taken for the predicted class. Checks rank tokens by its L2 norm,
      because its signed sum can miss a planted decisive token. Estimates show the signed sum.

scales:
  standard:
    - experiments: [pretrained]
      with:
        model: &base google-bert/bert-base-uncased  # the one line that changes the model
        keep: end
      assumed: The pretrained model reads the same text as the fine-tuned one.
    - experiments: [shifts, shifts-embedded, picks, picks-embedded, commonness, commonness-embedded, accuracy, distances, controls, tuned, recovery, erasure, erasure-both-ends, erasure-signed]
      with:
        model: {name: *base, fine_tune: {texts: 2400, tokens: 60, keep: end}}
      stand_in: BERT-base, with every weight tuned for one pass over 2,400 training reviews, stands in for the paper's IMDb checkpoint.
    - experiments: [accuracy, distances, controls, tuned, recovery, erasure, erasure-both-ends, erasure-signed]
      with: {keep: end}
      reduced: >-
        A review's last 60 tokens are kept, not its first as in the paper's example. Reviews tend to
        end on their verdict, which a briefly tuned classifier needs.
    - experiments: [accuracy]
      with: {texts: 1200}
      reduced: Accuracy is measured on 1,200 reviews.
    - experiments: [controls]
      with: {texts: 150}
      reduced: The controls use 150 of the 500 reviews.
    - experiments: [tuned, pretrained]
      with: {texts: 200}
      reduced: The comparison with the pretrained model uses 200 of the 500 reviews.
    - experiments: [recovery]
      with: {positions: 8}
      reduced: Eight tokens of each review are looked up.
    - experiments: [erasure]
      with: {texts: 100}
      reduced: Erasure uses 100 of the 500 reviews.
    - experiments: [erasure-both-ends]
      with: {texts: 40}
      reduced: The bottom tokens are erased in 40 of the 500 reviews.
    - experiments: [erasure-signed]
      with: {texts: 100, k: [4], methods: [delete]}
      reduced: The signed sum is tried on 100 reviews, by deleting four tokens.
  quick:
    - with: {model: distilbert/distilbert-base-uncased-finetuned-sst-2-english, dataset: "pypi:imdb"}
      stand_in: >-
        DistilBERT, with six layers and tuned on SST-2, stands in for the paper's BERT, and reads
        reviews from IMDb's training split. No claim at this scale uses its predictions, so its
        accuracy is not measured.
    - experiments: [commonness]
      with: {texts: 2000}
      reduced: Tokens are counted in 2,000 reviews.
    - experiments: [distances, controls]
      with: {texts: 50, ranks: [1]}
      reduced: 50 reviews and rank 1 only.

# A model-written review, restated. `either` marks a request that predicts no outcome.
review:
  summary: >-
    The paper swaps one token of a film review for its nearest neighbour, and follows the change
    through a BERT sentiment classifier. Rare tokens move the embedding more, and the change grows
    with depth. The authors conclude that early layers are the better basis for explanations.
  comments:
    - id: no-baseline-swaps
      section: Section 3.3, Figure 3
      text: >-
        Deep layers may amplify any change to the input. Without random and maximal swaps beside
        the minimal ones, the rising curve says nothing about minimal swaps in particular.
      answered_by: {rise-is-particular-to-minimal-swaps: fail}
    - id: distance-is-not-normalised
      section: Section 3.3, Figure 3
      text: >-
        Hidden states grow with depth in models like BERT, so a raw distance can rise while the
        relative change stays level. The distance should be divided by each layer's scale.
      answered_by:
        hidden-norms-grow-with-depth: pass
        rise-survives-normalising/relative: fail
        rise-survives-normalising/cosine: fail
      correction: >-
        The review takes the growth of the states as known. BERT normalises the output of every
        block, so their scale follows the learnt gains and need not grow.
    - id: stability-is-not-faithfulness
      section: Sections 3.3 and 5
      text: >-
        That early layers move less is taken to mean that they explain better, so the conclusion
        only renames the measurement. It needs a separate measure, such as attribution to the
        output or the rate at which tokens can be identified.
      answered_by:
        early-layers-explain-better-than-late: either
        late-states-lose-their-token: either
    - id: erase-the-top-tokens
      text: >-
        Rank tokens by gradient x activation at each layer, erase those at the top, and watch the
        prediction. The conclusion is unsupported if early layers do no better than late ones, or
        no better than chance.
      answered_by:
        early-layers-explain-better-than-late: fail
        early-layers-explain-better-than-chance: fail
      correction: >-
        The review would run this through layer 12. There the classifier reads the first token
        alone and no other has a gradient, so early layers would win by construction.
    - id: cosine-chooses-and-l2-measures
      section: Sections 2 and 3.3
      text: >-
        Neighbours are chosen by cosine and their effect is measured in L2, where they need not be
        minimal. The trend may not hold for neighbours that are chosen in L2.
      answered_by:
        rise-survives-normalising/relative-with-l2-neighbours: fail
        rise-survives-normalising/cosine-with-l2-neighbours: fail
    - id: the-regression-has-no-numbers
      section: Sections 3.1 and 3.2, Figure 2
      text: >-
        The line through commonness and shift comes with no slope, intercept, R² or test, and the
        correlations between norms with no intervals. These should be given, with the effect of
        bins that hold fewer than 50 tokens.
      answered_by:
        rare-tokens-shift-more: either
        rare-tokens-shift-more/intercept: either
        rare-tokens-shift-more/r-squared: either
        norms-pick-the-same-tokens: either
      untested: The line is not refitted with other bins or weights.
    - id: frequent-tokens-need-a-control
      severity: minor
      section: Section 3.1
      text: >-
        The account of why punctuation and numbers shift least would be firmer with a control for
        how frequent they are.
      answered_by: {punctuation-and-numbers-lead-per-occurrence: either}
      untested: The review's own control, random swaps of frequent tokens, is not run.
    - id: qualify-faithfully
      severity: minor
      section: Section 5
      text: >-
        Unless faithfulness is measured separately, the conclusion should say that early layers are
        faithful only in the sense of this distance.
      answered_by: {early-layers-explain-better-than-late/top-early-beyond-late: either}
