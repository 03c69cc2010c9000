format: 1
paper:
  title: How perturbations propagate through GPT-2
  url: https://github.com/emilyzfliu/decoding-robustness

# The `looks` were added after a quick result had been seen, and before any standard run.
# The authors' code makes the noise token-text, char and word-shuffle, compares position with
# position, and ablates channels. Their text describes token, char and shuffle, and ablates heads.
# Most claims come twice: as coded, and with that difference mended.
experiments:
  response:
    uses: noise-response
    with: &sweep
      <<: &texts
        model: openai-community/gpt2
        dataset: Salesforce/wikitext
        config: wikitext-2-raw-v1
        min_words: 129
        leading_space: true
        texts: 100
        seed: 1
      shortfall: 1
      noise:
        token-text: &to-50 [5, 10, 15, 20, 25, 30, 35, 40, 45, 50]
        token: *to-50
        char: *to-50
        resegment: [5, 10]
        word-shuffle: &to-100
          [5, 10, 15, 20, 25, 30, 35, 40, 45, 50, 55, 60, 65, 70, 75, 80, 85, 90, 95, 100]
        shuffle: *to-100
  drift: {uses: activation-drift, with: *sweep}
  entropy: {uses: attention-entropy, with: *sweep}
  equal-share:
    uses: noise-response
    with:
      <<: *texts
      equal_tokens: true
      noise: {token: &shares [10, 20, 30, 40, 50], char: *shares, shuffle: *shares}
  greedy:
    uses: noisy-continuation
    with:
      <<: *texts
      shortfall: 1
      noise: {token: *to-50, char: *to-50, shuffle: *to-50}
  ablation:
    uses: head-ablation
    with:
      <<: *sweep
      slope_texts: 100
      methods: [channels, head]
      named: [L11H11, L11H7, L9H2]
      steepest: 5
      random: 5
  importance:
    uses: head-importance
    with: {<<: *sweep, slope_texts: 100, heads: 144}

scales:
  standard:
    - experiments: [response, drift, entropy, equal-share]
      with: {texts: 30}
      reduced: 30 texts, not 100.
    - experiments: [response, drift, entropy, ablation, importance]
      with:
        noise:
          token-text: *to-50
          token: *to-50
          char: *to-50
          resegment: [5, 10]
          word-shuffle: &eight-levels [5, 10, 20, 30, 40, 50, 75, 100]
          shuffle: *eight-levels
      reduced: Shuffles have 8 levels from 5 to 100, not 20.
    - experiments: [equal-share]
      with: {noise: {token: [20], char: [20], shuffle: [20]}}
      reduced: One share of changed tokens, 20%, not five.
    - experiments: [greedy]
      with: {texts: 20, noise: {token: [5, 20], char: [5, 20], shuffle: [5, 20]}}
      reduced: 20 texts at 2 levels, not 100 at 10.
    - experiments: [ablation]
      with: {slope_texts: 30, texts: 40}
      reduced: Heads are chosen on 30 texts and tested on 40, not 100 and 100.
    - experiments: [importance]
      with: {slope_texts: 30, texts: 20, heads: 24}
      reduced: 24 of the 144 heads, with slopes from 30 texts and ablations on 20, not 100 and 100.
  quick:
    - with: {dataset: "pypi:imdb", config: null}
      stand_in: IMDb reviews stand in for WikiText-2.
    - experiments: [response, drift]
      with:
        texts: 12
        noise: {token-text: [5], token: [5], char: [5], word-shuffle: [5], shuffle: [5]}
      reduced: 12 texts at the lowest level, not 100 at every level.

deviations:
  - assumed: >-
      Texts and noise are drawn from other random streams than the authors'. A text has one stream
      for all levels, so a higher rate of substitution adds hits to those of a lower one.
  - experiments: [response, drift, entropy, greedy, ablation, importance]
    assumed: >-
      As in the authors' code, a substitution at level 5 has a true rate of 4%, and so on. A text
      that tokenises again to under 128 tokens is compared as far as it goes; their code pads it
      on the left.
  - experiments: [ablation, importance]
    assumed: Heads are chosen on one set of texts and tested on another. The post uses one for both.
  - experiments: [greedy]
    assumed: The authors generate nothing and name no length, so continuations have 20 tokens.

claims:
  # Behaviour

  - id: token-noise-degrades-smoothly
    statement: Token substitution raises NLL, output divergence and KL smoothly and monotonically.
    source: Behavioral Summary
    falsifier: Some step of five points lowers a metric, or holds over a third of its whole rise.
    scales: &full [standard, paper]
    looks: &early-look [30]
    checks:
      - &smooth
        id: nll
        experiment: response
        where: {noise: token-text}
        measure: nll_rise
        unit: text
        ratio: [{}, {where: {level: 50}}]
        steps: level
        expect: {between: [0, 0.333]}
        why: An even rise puts a tenth in each step. One with over a third is a threshold.
      - {<<: *smooth, id: output-divergence, measure: output_divergence}
      - {<<: *smooth, id: kl, measure: kl}
    plots:
      - &dose
        kind: curve
        title: NLL by level, as coded
        experiment: response
        where: {noise: &coded [token-text, char, word-shuffle]}
        x: level
        y: nll
        by: noise
        unit: text
      - {<<: *dose, title: "Output divergence by level, as coded", y: output_divergence}
      - {<<: *dose, title: "KL by level, as coded", y: kl}

  - id: token-noise-degrades-smoothly-on-ids
    by: re-test
    statement: So it does when the ids are not tokenised again, and on targets left untouched.
    source: Behavioral Summary
    falsifier: Some step of five points lowers a metric, or holds over a third of its whole rise.
    note: A random target costs at least 10.8 nats on average, so NLL on all targets must rise.
    scales: *full
    checks:
      - &smooth-on-ids
        {<<: *smooth, id: untouched-nll, where: {noise: token}, measure: untouched_nll_rise}
      - {<<: *smooth-on-ids, id: output-divergence, measure: output_divergence}
      - {<<: *smooth-on-ids, id: kl, measure: kl}
    estimates:
      - id: kl-inflation-by-tokenising-again
        experiment: response
        where: {level: [5, 20, 50]}
        measure: kl
        unit: text
        ratio: {noise: [token-text, token]}
        each: level
    plots:
      - &aligned-dose
        <<: *dose
        title: KL by level, at aligned positions
        where: {noise: &described [token, char, shuffle]}
        y: aligned_kl
      - <<: *aligned-dose
        title: Output divergence by level, at aligned positions
        y: aligned_output_divergence
      - <<: *aligned-dose
        title: Rise of NLL on untouched targets
        where: {noise: *described, level: {to: 30}}
        y: untouched_nll_rise

  - id: char-noise-jumps-at-once
    statement: >-
      Character substitution has its largest jump from 0 to 5% and then changes slowly, and its NLL
      is not monotonic.
    source: Behavioral Summary
    central: true
    falsifier: A later step is over half the size of the first, or NLL rises at every step.
    scales: *full
    checks:
      - &abrupt
        id: nll
        experiment: response
        where: {noise: char, level: {from: 5}}
        measure: nll_rise
        unit: text
        ratio: [{}, {where: {level: 5}}]
        steps: level
        expect: {between: [-0.5, 0.5]}
        why: Each later step as a share of the first. Over half of a jump is not a slow change.
      - {<<: *abrupt, id: output-divergence, measure: output_divergence}
      - {<<: *abrupt, id: kl, measure: kl}
      - id: nll-falls-somewhere
        experiment: response
        where: {noise: char}
        measure: nll
        unit: text
        steps: level
        holds: any
        expect: {below: 0}
        why: A curve that starts by rising is not monotonic only if some step falls.

  - id: char-jump-is-more-than-misalignment
    by: re-test
    statement: The jump at 5% is the model's response, and not positions that no longer line up.
    source: Behavioral Summary
    falsifier: >-
      With tokens aligned by character offset, under half of the jump is left, or a later step is
      over half the size of the first.
    looks: *early-look
    checks:
      - &jump-left
        id: kl-left-after-alignment
        experiment: response
        where: {noise: char, level: 5}
        unit: text
        ratio: [{measure: aligned_kl}, {measure: kl}]
        expect: {above: 0.5}
        why: Below a half, misalignment makes more of the jump than the model does.
      - <<: *jump-left
        id: output-divergence-left-after-alignment
        ratio: [{measure: aligned_output_divergence}, {measure: output_divergence}]
      - {<<: *abrupt, id: aligned-kl, measure: aligned_kl, scales: *full}
      - <<: *abrupt
        id: aligned-output-divergence
        measure: aligned_output_divergence
        scales: *full
    estimates:
      - id: percent-of-tokens-changed
        experiment: response
        where: {noise: [token, char], level: 5}
        measure: changed
        unit: text
        each: noise

  - id: char-effect-is-segmentation
    statement: The effect of character noise comes from broken BPE segmentation.
    source: Behavioral Summary
    central: true
    falsifier: >-
      The clean characters, cut into tokens where the noisy ones were cut, do under half the damage.
    note: >-
      Judged at aligned positions only. By position, any change in the number of tokens gives a
      large KL, so that comparison could not fail.
    scales: *full
    checks:
      - &from-cuts
        id: aligned-kl
        experiment: response
        where: {level: 5}
        measure: aligned_kl
        unit: text
        ratio: {noise: [resegment, char]}
        expect: {above: 0.5}
        why: To be the source of the effect, segmentation alone must give most of it.
      - {<<: *from-cuts, id: aligned-output-divergence, measure: aligned_output_divergence}
      - {<<: *from-cuts, id: untouched-nll, measure: untouched_nll_rise}
    estimates:
      - id: char-over-token-kl-at-equal-share
        experiment: equal-share
        where: {level: 20}
        measure: aligned_kl
        unit: text
        ratio: {noise: [char, token]}

  - id: shuffle-is-mildest
    statement: Shuffling is the mildest noise on NLL, output divergence and KL.
    source: Behavioral Summary
    central: true
    falsifier: At level 5, 10, 20, 30, 40 or 50, a substitution does less damage than shuffling.
    scales: *full
    looks: *early-look
    checks:
      - &milder
        id: nll
        experiment: response
        where: {noise: [token-text, char], level: &six-levels [5, 10, 20, 30, 40, 50]}
        measure: nll
        unit: text
        difference: [{}, {where: {noise: word-shuffle}}]
        each: [noise, level]
        expect: {above: 0}
        why: The post claims an order and no size.
      - {<<: *milder, id: output-divergence, measure: output_divergence}
      - {<<: *milder, id: kl, measure: kl}

  - id: shuffle-is-mildest-at-equal-share
    by: re-test
    statement: Shuffling is still the mildest when each noise changes the same share of tokens.
    source: Behavioral Summary
    falsifier: At an equal share and aligned positions, a substitution does less damage.
    scales: *full
    preconditions:
      - id: shares-are-equal
        experiment: equal-share
        where: {noise: [token, char], level: {from: 1}}
        measure: changed
        unit: text
        ratio: [{}, {where: {noise: shuffle}}]
        each: [noise, level]
        expect: {between: [0.9, 1.1]}
        why: At the lowest share, a tenth is about one token.
    checks:
      - &milder-at-equal-share
        <<: *milder
        experiment: equal-share
        where: {noise: [token, char], level: {from: 1}}
        difference: [{}, {where: {noise: shuffle}}]
      - {<<: *milder-at-equal-share, id: untouched-nll, measure: untouched_nll_rise}
      - {<<: *milder-at-equal-share, id: output-divergence, measure: aligned_output_divergence}
      - {<<: *milder-at-equal-share, id: kl, measure: aligned_kl}
    plots:
      - <<: *dose
        kind: bars
        title: Aligned KL at an equal percentage of changed tokens
        experiment: equal-share
        where: {level: {from: 1}}
        y: aligned_kl

  - id: output-against-input-divergence
    statement: >-
      Output divergence is about equal to input divergence for token noise, far above it for
      character noise, and above it for shuffling.
    source: Figure 2
    falsifier: &no-amplification >-
      Averaged over levels, the two differ by over a factor of 1.5 for token noise, output is under
      1.5 times input for character noise, or output is below input for shuffling.
    note: As coded, input divergence covers the whole line and output divergence 128 tokens of it.
    scales: *full
    looks: *early-look
    checks:
      - &about-equal
        id: token
        experiment: response
        where: {noise: token-text, level: *six-levels}
        pool: level
        unit: text
        ratio: [{measure: output_divergence}, {measure: input_divergence}]
        expect: {between: [0.667, 1.5]}
        why: The post gives no number. A factor of 1.5 parts "similar" from "far higher".
      - &far-above
        <<: *about-equal
        id: char
        where: {noise: char, level: *six-levels}
        expect: {above: 1.5}
      - &above
        <<: *about-equal
        id: shuffle
        where: {noise: word-shuffle, level: *six-levels}
        expect: {above: 1}
        why: The post says only that output divergence is higher on average.

  - id: output-against-input-divergence-aligned
    by: re-test
    statement: Output and input divergence still relate so when positions are aligned.
    source: Figure 2
    falsifier: *no-amplification
    note: Token noise and shuffles act on ids, and both divergences cover the same stretch of text.
    scales: *full
    looks: *early-look
    checks:
      - <<: *about-equal
        where: {noise: token, level: *six-levels}
        ratio: &aligned [{measure: aligned_output_divergence}, {measure: aligned_input_divergence}]
      - {<<: *far-above, ratio: *aligned}
      - {<<: *above, where: {noise: shuffle, level: *six-levels}, ratio: *aligned}

  - id: output-against-input-divergence-generated
    by: re-test
    statement: Output and input divergence still relate so when the output is generated.
    source: Figure 2
    falsifier: *no-amplification
    note: The output is a greedy continuation, as the post describes it.
    scales: *full
    checks:
      - {<<: *about-equal, experiment: greedy, where: {noise: token, level: {from: 1}}}
      - {<<: *far-above, experiment: greedy, where: {noise: char, level: {from: 1}}}
      - {<<: *above, experiment: greedy, where: {noise: shuffle, level: {from: 1}}}
    plots:
      - <<: *dose
        title: Divergence of greedy continuations
        experiment: greedy
        where: {}
        y: output_divergence

  # Activations

  - id: drift-is-deepest-mid-to-late
    statement: >-
      Activation similarity drops most in the middle to late layers, at about 6 and 7 for token
      noise.
    source: Figure 3
    falsifier: &not-deepest >-
      At 50%, one of states 0 to 3 is less similar than states 6 to 9, or for token noise a state
      outside 5 to 8 is less similar than 6 and 7.
    note: The post's figure leaves out the final state, and so do the checks.
    scales: *full
    checks:
      - &early-above-late
        id: early-above-late
        experiment: drift
        where: {noise: *coded, level: 50, layer: {to: 3}}
        measure: similarity
        unit: text
        difference: [{}, {where: {layer: {from: 6, to: 9}}}]
        each: [noise, layer]
        expect: {above: 0}
        why: The post claims where the lowest point lies, and no size.
      - &lowest-at-6-and-7
        <<: *early-above-late
        id: token-lowest-near-6-and-7
        where: {noise: token-text, level: 50, layer: &away [0, 1, 2, 3, 4, 9, 10, 11]}
        difference: [{}, {where: {layer: [6, 7]}}]
        each: layer
        why: '"Around layers 6 and 7" is given one layer of slack on each side.'
    estimates:
      - id: similarity-at-50
        experiment: drift
        where: {noise: *coded, level: 50, layer: {to: 11}}
        measure: similarity
        unit: text
        each: noise
        why: The post reads 0.60 to 0.70 for token noise and 0.80 to 0.85 for shuffling.
    plots:
      - &layers
        kind: heatmap
        title: Similarity by layer and level, as coded
        experiment: drift
        where: {noise: *coded, level: {from: 1}}
        x: level
        y: layer
        value: similarity
        panels: noise

  - id: drift-is-deepest-mid-to-late-aligned
    by: re-test
    statement: Similarity still drops most in the middle to late layers when positions are aligned.
    source: Figure 3
    falsifier: *not-deepest
    note: Token noise and shuffles act on ids, and character noise is aligned by character offset.
    scales: *full
    checks:
      - <<: *early-above-late
        where: {noise: *described, level: 50, layer: {to: 3}}
        measure: aligned_similarity
      - {<<: *lowest-at-6-and-7, where: {noise: token, level: 50, layer: *away}}
    plots:
      - <<: *layers
        title: Similarity by layer and level, at aligned positions
        where: {noise: *described, level: {from: 1}}
        value: aligned_similarity

  - id: char-noise-hits-early-layers
    statement: >-
      At the lowest level, character noise already leaves the early layers far less similar than
      token noise or shuffling does.
    source: Figure 3
    falsifier: &not-early Over states 0 to 3 at 5%, character noise is within 0.125 of another noise.
    looks: *early-look
    checks:
      - &early-gap
        id: gap-to-char
        experiment: drift
        where: {noise: [token-text, word-shuffle], level: 5, layer: {to: 3}}
        measure: similarity
        unit: text
        difference: [{}, {where: {noise: char}}]
        each: noise
        expect: {above: 0.125}
        why: Half the gap between the post's 0.95 and 0.7.
    plots:
      - &early-curve
        kind: curve
        title: Similarity by layer at 5%, as coded
        experiment: drift
        where: {noise: *coded, level: 5}
        x: layer
        y: similarity
        by: noise
        unit: text

  - id: char-noise-hits-early-layers-aligned
    by: re-test
    statement: Character noise still hits the early layers far harder when positions are aligned.
    source: Figure 3
    falsifier: *not-early
    note: >-
      Token noise and shuffles act on ids, and character noise is aligned by character offset.
      Aligned tokens can still stand at different positions, which GPT-2 embeds.
    checks:
      - <<: *early-gap
        where: {noise: [token, shuffle], level: 5, layer: {to: 3}}
        measure: aligned_similarity
    plots:
      - <<: *early-curve
        title: Similarity by layer at 5%, at aligned positions
        where: {noise: *described, level: 5}
        y: aligned_similarity

  # Attention

  - id: entropy-signatures
    statement: >-
      Entropy slopes are mixed for token noise, mostly negative for character noise and mostly
      positive for shuffling.
    source: Figure 4
    central: true
    falsifier: >-
      Under token noise fewer than a quarter of the heads go one of the two ways, or the stated sign
      has no majority under another noise.
    scales: *full
    looks: *early-look
    checks:
      - &some-rise
        id: token-some-rise
        experiment: entropy
        where: {noise: token-text}
        measure: slope
        unit: text
        each: [layer, head]
        holds: 36
        expect: {above: 0}
        why: A mixture is taken to need a quarter of the 144 heads on each side.
      - &some-fall {<<: *some-rise, id: token-some-fall, expect: {below: 0}}
      - &most-fall
        <<: *some-fall
        id: char-most-fall
        where: {noise: char}
        holds: most
        why: '"Mostly" is over half of the heads.'
      - &most-rise
        {<<: *most-fall, id: shuffle-most-rise, where: {noise: word-shuffle}, expect: {above: 0}}
    plots:
      - &heads
        kind: heatmap
        title: Entropy slope of each head, as coded
        experiment: entropy
        where: {noise: *coded}
        x: head
        y: layer
        value: slope
        panels: noise

  - id: entropy-signatures-on-ids
    by: re-test
    statement: With noise on ids, slopes are mixed for token noise and mostly positive for shuffling.
    source: Figure 4
    falsifier: >-
      Under token noise fewer than a quarter of the heads go one of the two ways, or under shuffling
      no majority rises.
    scales: *full
    looks: *early-look
    checks:
      - {<<: *some-rise, where: {noise: token}}
      - {<<: *some-fall, where: {noise: token}}
      - {<<: *most-rise, where: {noise: shuffle}}
    plots:
      - {<<: *heads, title: "Entropy slope of each head, on ids", where: {noise: [token, shuffle]}}

  - id: sink-and-diffuse-labels
    statement: Under character noise L11H11 grows more diffuse and L9H2 more concentrated.
    source: Figure 5
    falsifier: The entropy of L11H11 falls with the level, or that of L9H2 rises.
    note: One of the authors' scripts inverts these labels before plotting them.
    scales: *full
    looks: *early-look
    checks:
      - &diffuse
        id: L11H11-diffuse
        experiment: entropy
        where: {noise: char, layer: 11, head: 11}
        measure: slope
        unit: text
        expect: {above: 0}
        why: The post defines the two labels by the sign of the slope.
      - {<<: *diffuse, id: L9H2-sink, where: {noise: char, layer: 9, head: 2}, expect: {below: 0}}

  # Ablation. Gap reductions are in percent: above 0.15 is a propagator, below -0.15 a compensator.

  - id: late-heads-propagate
    statement: Under character noise, ablating L11H11 or L11H7 lowers output divergence.
    source: Figure 5
    central: true
    falsifier: &no-propagation >-
      One of the two has a gap reduction under 0.15%, or no more than that of random heads.
    note: &channels >-
      As coded. It zeroes 64 channels after the output projection, which removes no head, so this
      verdict says nothing about the heads themselves.
    scales: *full
    checks:
      - &propagator
        <<: &gap-reduction
          experiment: ablation
          unit: text
          ratio: &gap [{measure: divergence_gap}, {measure: divergence}]
          each: head
        id: propagators
        where: &late-channels {noise: char, method: channels, picked: named, head: [L11H11, L11H7]}
        expect: {above: 0.15}
        why: The post's neutral band is 0.15% on each side of zero.
      - &beyond-random
        id: beyond-random-heads
        experiment: ablation
        where: *late-channels
        unit: text
        difference:
          - {ratio: *gap}
          - {ratio: *gap, where: {picked: random, head: {not: [L11H11, L11H7]}}}
        each: head
        expect: {above: 0}
        why: The effect must exceed the mean of the random heads drawn. The interval covers texts, not that draw.
    estimates:
      - &kl-reduction
        <<: *gap-reduction
        id: kl-gap-reduction
        where: *late-channels
        ratio: [{measure: kl_gap}, {measure: kl}]

  - id: late-heads-propagate-real-ablation
    statement: Really removing L11H11 or L11H7 lowers output divergence under character noise.
    source: Figure 5
    central: true
    falsifier: *no-propagation
    note: &real The head's own output is zeroed, as the post describes it.
    scales: *full
    checks:
      - {<<: *propagator, where: &late-heads {<<: *late-channels, method: head}}
      - {<<: *beyond-random, where: *late-heads}
    estimates:
      - {<<: *kl-reduction, where: *late-heads}

  - id: L9H2-is-neutral
    statement: Under character noise, ablating L9H2 raises divergence, within the band.
    source: Figure 5
    falsifier: &not-neutral Its gap reduction is positive, or below -0.15%.
    note: *channels
    scales: *full
    checks:
      - &slightly-negative
        <<: *propagator
        id: slightly-negative
        where: {<<: *late-channels, head: L9H2}
        each: []
        expect: {between: [-0.15, 0]}

  - id: L9H2-is-neutral-real-ablation
    statement: Really removing L9H2 raises divergence under character noise, within the band.
    source: Figure 5
    falsifier: *not-neutral
    note: *real
    scales: *full
    checks:
      - {<<: *slightly-negative, where: {<<: *late-heads, head: L9H2}}

  - id: two-steep-heads-propagate-char
    statement: Under character noise, two of the five heads of steepest slope are propagators.
    source: Figure 5
    falsifier: &not-two At least four of the five have a gap reduction under 0.15%.
    note: *channels
    scales: *full
    checks:
      - {<<: *propagator, where: {noise: char, method: channels, picked: steepest}, holds: 2}

  - id: two-steep-heads-propagate-char-real-ablation
    statement: When really removed, two of the five steepest heads propagate character noise.
    source: Figure 5
    falsifier: *not-two
    note: *real
    scales: *full
    checks:
      - {<<: *propagator, where: {noise: char, method: head, picked: steepest}, holds: 2}
    estimates:
      - {<<: *gap-reduction, id: random-heads, where: {noise: char, method: head, picked: random}}

  - id: no-steep-head-propagates-token
    statement: Under token noise, none of the five heads of steepest slope is a propagator.
    source: Figure 5
    falsifier: &some One of the five has a gap reduction over 0.15%.
    note: *channels
    scales: *full
    checks:
      - &no-propagator
        <<: *propagator
        id: no-propagator
        where: {noise: token-text, method: channels, picked: steepest}
        expect: {below: 0.15}

  - id: no-steep-head-propagates-token-real-ablation
    statement: When really removed, none of the five steepest heads propagates token noise.
    source: Figure 5
    falsifier: *some
    note: *real
    scales: *full
    checks:
      - {<<: *no-propagator, where: {noise: token-text, method: head, picked: steepest}}
    estimates:
      - <<: *gap-reduction
        id: random-heads
        where: {noise: token-text, method: head, picked: random}

  - id: steep-heads-compensate-shuffle
    statement: >-
      Under shuffling, ablating most of the five heads of steepest slope raises divergence, and two
      are compensators.
    source: Figure 5
    falsifier: &no-compensation >-
      Most of the five have a positive gap reduction, or at least four have one above -0.15%.
    note: *channels
    scales: *full
    checks:
      - &compensators
        <<: *propagator
        id: two-compensators
        where: {noise: word-shuffle, method: channels, picked: steepest}
        holds: 2
        expect: {below: -0.15}
      - &most-negative
        <<: *compensators
        id: most-negative
        holds: most
        expect: {below: 0}
        why: The post says that they are mostly negative.

  - id: steep-heads-compensate-shuffle-real-ablation
    statement: >-
      Under shuffling, really removing most of the five steepest heads raises divergence, and two
      are compensators.
    source: Figure 5
    falsifier: *no-compensation
    note: *real
    scales: *full
    checks:
      - {<<: *compensators, where: &steep {noise: word-shuffle, method: head, picked: steepest}}
      - {<<: *most-negative, where: *steep}
    estimates:
      - {<<: *gap-reduction, id: random-heads, where: {<<: *steep, picked: random}}
      - id: steepest-minus-random
        experiment: ablation
        where: {noise: *coded, method: head}
        pool: head
        unit: text
        difference:
          - {ratio: *gap, where: {picked: steepest}}
          - {ratio: *gap, where: {picked: random}}
        each: noise

  - id: slope-does-not-predict-importance
    statement: A head's entropy slope alone does not predict its causal importance.
    source: Conclusions
    central: true
    falsifier: >-
      Across heads, the slope has a rank correlation beyond 0.7 with the effect of a real ablation,
      in size or in sign.
    note: >-
      Judged on the KL gap, which uses the whole distribution and so should repeat better than
      output divergence. Noise in the effects would hide a correlation, hence the precondition.
      Intervals are over heads, and take the texts as given.
    scales: *full
    preconditions:
      - id: importance-repeats
        <<: &across-heads
          experiment: importance
          where: {noise: *coded, metric: kl}
          unit: head
          ranks: true
          each: noise
        measure: importance_even
        correlation: importance_odd
        expect: {above: 0.35}
        why: With less agreement between halves, even a perfect predictor would not reach 0.7.
    checks:
      - &weak
        <<: *across-heads
        id: size
        measure: importance
        correlation: steepness
        expect: {between: [-0.7, 0.7]}
        why: Beyond 0.7, the slope would explain half of the variance in rank.
      - {<<: *weak, id: sign, measure: gap_reduction, correlation: slope}
    estimates:
      - <<: *across-heads
        id: size-on-output-divergence
        where: {noise: *coded, metric: divergence}
        measure: importance
        correlation: steepness
    plots:
      - kind: scatter
        title: KL gap reduction against entropy slope
        experiment: importance
        where: {noise: *coded, metric: kl}
        x: slope
        y: gap_reduction
        panels: noise
        label: head
