format: 1
paper:
  title: Neural Networks Learn Distance Metrics, three arms on all of MNIST
  arxiv: 2502.02103

# The margins are those of claims/distance-metrics.yaml, and so is the rule for the runs: 10 a model,
# or 11 where a claim has two checks on it. This file was written after the standard results had been
# seen. Its runs were raised, once, after the first 3 or 4 of each model had been seen too.
experiments:
  raw:
    uses: mlp-training
    with:
      dataset: ylecun/mnist
      pixels: [raw]
      rates: [0.001]
      steps: 5000
      seeds: 11
      seeds_of: {ReLU2-Leaky: 10}
      models:
        ReLU2: {hidden: relu, output: relu}
        ReLU2-Neg: {hidden: relu, output: relu, negated: true}
        ReLU2-Leaky: {hidden: relu, output: leaky-relu}

deviations:
  - assumed: Pixels are 0 to 255, as in the authors' code. The paper says that they are standardised.
  - reduced: 11 runs a model and 10 of the leaky control, not 20. Images and steps are the paper's.

claims:
  - id: relu2-collapses
    statement: ReLU2 collapses, with a large spread between runs.
    source: Section 5.2
    central: true
    falsifier: It comes within 10 points of the network with a negated output, or its runs agree.
    checks:
      - &gap
        <<: &accuracy {measure: accuracy, unit: seed}
        id: gap
        difference: {model: [ReLU2-Neg, ReLU2]}
        paired: false
        expect: {above: 10}
        why: Losing one class of ten costs 10 points. The paper's gap is 48.
      - <<: *accuracy
        id: spread
        where: {model: ReLU2}
        statistic: sd
        expect: {above: 3}
        why: A quarter of the printed 12.00, and over 15 times the printed SD of a baseline.

  - id: collapse-is-not-dead-units
    statement: ReLU2 collapses because it must use an intensity code.
    source: Section 5.2
    central: true
    falsifier: With a LeakyReLU(0.1) output it recovers to within one point of ReLU2-Neg.
    preconditions: [{<<: *gap, id: relu2-collapses}]
    checks:
      - <<: *gap
        id: leaky-gap
        difference: {model: [ReLU2-Neg, ReLU2-Leaky]}
        expect: {above: 1}
        why: The review names one point as the margin of recovery.
    estimates:
      - {<<: *accuracy, id: accuracy, each: model}

  # The paper's SDs divide by 20. Each `sd` below is the printed one times sqrt(20 / 19).
  - id: discussion-accuracies
    statement: After 5,000 steps the accuracies are those of the discussion.
    source: Section 6
    falsifier: A model's mean accuracy misses its printed value.
    checks:
      - &neg
        <<: *accuracy
        id: ReLU2-Neg
        where: {model: ReLU2-Neg}
        printed: {value: 94.93, sd: 0.154, n: 20}
        expect: {between: [-0.5, 0.5]}
        why: >-
          Half a point, which is under the least gap between the paper's two sets of figures, or
          the printed SD where that is larger.
      - &collapsed
        <<: *neg
        id: ReLU2
        where: {model: ReLU2}
        printed: {value: 47.20, sd: 12.312, n: 20}
        expect: {between: [-12, 12]}

  - id: table-2-accuracies
    statement: After 5,000 steps the accuracies are those of Table 2.
    source: Table 2
    falsifier: A model's mean accuracy misses its printed value.
    checks:
      - {<<: *neg, printed: {value: 96.46, sd: 0.174, n: 20}}
      - <<: *collapsed
        printed: {value: 56.31, sd: 19.812, n: 20}
        expect: {between: [-19.31, 19.31]}
