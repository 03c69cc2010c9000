format: 1
paper:
  title: Neural Networks Learn Distance Metrics
  arxiv: 2502.02103

experiments:
  # Raw pixels, as the authors' code feeds them.
  raw:
    uses: mlp-training
    with: &protocol
      dataset: ylecun/mnist
      pixels: [raw]
      rates: [0.001]
      steps: 5000
      seeds: 20
      models:
        ReLU: {hidden: relu}
        Abs: {hidden: abs}
        ReLU2: {hidden: relu, output: relu}
        ReLU2-Neg: {hidden: relu, output: relu, negated: true}
        Abs2: {hidden: abs, output: abs}
        Abs2-Neg: {hidden: abs, output: abs, negated: true}
        ReLU2-Leaky: {hidden: relu, output: leaky-relu}
        ReLU2-LeakyGradient: {hidden: relu, output: relu-leaky-gradient}
        ReLU-Bias: {hidden: relu, bias: true}
        Abs-Bias: {hidden: abs, bias: true}
        ReLU2-Bias: {hidden: relu, output: relu, bias: true}
        ReLU2-Neg-Bias: {hidden: relu, output: relu, negated: true, bias: true}
        Abs2-Bias: {hidden: abs, output: abs, bias: true}
        Abs2-Neg-Bias: {hidden: abs, output: abs, negated: true, bias: true}
        # OffsetL2 as coded, which is what the paper's figures come from.
        ReLU-L2: {hidden: relu, head: offset-l2-unsquared}
        ReLU-L2-Neg: {hidden: relu, head: offset-l2-unsquared, negated: true}
        Abs-L2: {hidden: abs, head: offset-l2-unsquared}
        Abs-L2-Neg: {hidden: abs, head: offset-l2-unsquared, negated: true}
        ReLU-L2-Printed: {hidden: relu, head: offset-l2}
        ReLU-L2-Neg-Printed: {hidden: relu, head: offset-l2, negated: true}
        Abs-L2-Printed: {hidden: abs, head: offset-l2}
        Abs-L2-Neg-Printed: {hidden: abs, head: offset-l2, negated: true}
  biased:
    uses: mlp-training
    with: *protocol
  long:
    uses: mlp-training
    with: {<<: *protocol, steps: 50000}
  # Standardised pixels, as the paper describes them.
  standardised:
    uses: mlp-training
    with: {<<: *protocol, pixels: [standardised]}
  tuned:
    uses: mlp-training
    with: {<<: *protocol, pixels: [standardised], rates: [0.3]}
  prototypes:
    uses: mlp-prototypes
    with: {<<: *protocol, targets: [real, shuffled]}

deviations:
  - experiments: [raw, biased, long, prototypes]
    assumed: >-
      Pixels are 0 to 255, as in the authors' code, whose figures the paper prints. The paper's
      text says that they are standardised.
  - experiments: [tuned]
    assumed: >-
      The paper's rate was used on raw pixels, so standardised ones get a second rate: the best of
      0.01, 0.03, 0.1, 0.3 and 1 for the plain ReLU network. Each was tried in one run on 1,000
      images, and scored on other images of the training split.
  - experiments: [prototypes]
    assumed: >-
      The paper never locates a prototype. Here it is the mean hidden activation of a class's
      training images, with the Ledoit-Wolf estimate of their covariance.

scales:
  quick:
    - with: {dataset: "pypi:mnist-5k", images: 200, seeds: 10}
      reduced: >-
        200 training images, not 60,000; 2,000 test images, not 10,000, both from a packaged sample
        of MNIST; 10 runs a model, not 20.
    - experiments: [raw]
      with: {seeds_of: {ReLU2: 20, ReLU2-Neg: 20}}
      reduced: ReLU2 and ReLU2-Neg, whose accuracy is lumpy, keep their 20 runs.
  standard:
    # A claim of 2, 3 or 4 checks on a bounded measure needs 11, 12 or 13 runs to fail narrowly.
    # Those were raised from 10 after a quick result had been seen, and before a standard one was.
    - experiments: [raw]
      with: {images: 2000, seeds: 10}
      reduced: 2,000 training images, not 60,000, and 10 runs a model, not 20.
    - experiments: [prototypes]
      with: {images: 2000, seeds: 12}
      reduced: 2,000 training images, not 60,000, and 12 runs a model, not 20.
    - experiments: [standardised, tuned]
      with: {images: 1000, seeds: 11}
      reduced: 1,000 training images, not 60,000, and 11 runs a model, not 20.
    - experiments: [raw]
      with: {seeds_of: {ReLU2: 20, ReLU2-Neg: 20, Abs2-Neg: 20}}
      reduced: ReLU2, ReLU2-Neg and Abs2-Neg, whose accuracy is lumpy, keep their 20 runs.
    - experiments: [biased, long]
      with:
        images: 500
        seeds: 13
        seeds_of: {ReLU2-Bias: 20, ReLU2-Neg-Bias: 20, Abs2-Neg-Bias: 20}
      reduced: >-
        500 training images, not 60,000, and 13 runs a model, not 20, except for ReLU2-Bias,
        ReLU2-Neg-Bias and Abs2-Neg-Bias.
    - experiments: [long]
      with: {steps: 5000}
      reduced: 5,000 steps, not 50,000, for OffsetL2 and for its baselines alike.
  paper: []

claims:
  - id: relu2-collapses
    statement: ReLU2 collapses, with a large spread between runs.
    source: Section 5.2
    central: true
    falsifier: It comes within 10 points of the network with a negated output, or its runs agree.
    checks:
      - &collapse
        <<: &gap
          <<: &accuracy {experiment: raw, measure: accuracy, unit: seed}
          paired: false
        id: gap
        difference: {model: [ReLU2-Neg, ReLU2]}
        expect: {above: 10}
        why: Losing one class of ten costs 10 points. The paper's gap is 48.
      - <<: *accuracy
        id: spread
        where: {model: ReLU2}
        statistic: sd
        expect: {above: 3}
        why: A quarter of the printed 12.00, and over 15 times the printed SD of a baseline.
    note: >-
      ReLU2-Neg went from 10 runs to 20 after a first `quick` run, which was inconclusive: on 200
      images, 3 of its 10 runs were stuck too. No `standard` run had been made.
    plots:
      - kind: scatter
        title: Accuracy of each ReLU2 run against its outputs that are rarely or never active
        experiment: raw
        where: {model: ReLU2}
        x: rare_outputs
        y: accuracy

  - id: collapse-comes-with-dead-outputs
    statement: The collapse of ReLU2 comes with dead output units.
    source: Section 6.2
    falsifier: Under one output in ten is dead, or runs with more idle outputs do no worse.
    checks:
      - <<: &relu2 {experiment: raw, where: {model: ReLU2}, unit: seed}
        id: dead-outputs
        measure: dead_outputs
        expect: {above: 10}
        why: One output of ten. The paper reports 33%, and its authors' notes 22%.
      - <<: *relu2
        id: idle-outputs-cost-accuracy
        measure: accuracy
        correlation: rare_outputs
        fit: across
        expect: {below: 0}
        why: The paper gives the direction only.
    estimates:
      - {<<: *relu2, id: dead-on-training-images, measure: train_dead_outputs}
      - {<<: *relu2, id: dead-or-rare, measure: rare_outputs}
    note: Rare means active on under 1% of images, as in the authors' code. The paper says 5%.

  - id: collapse-is-not-dead-units
    statement: ReLU2 collapses because it must use an intensity code.
    source: Section 5.2
    central: true
    falsifier: With a LeakyReLU(0.1) output it recovers to within one point of ReLU2-Neg.
    preconditions:
      - {<<: *collapse, id: relu2-collapses}
    checks:
      - <<: *gap
        id: leaky-gap
        difference: {model: [ReLU2-Neg, ReLU2-Leaky]}
        expect: {above: 1}
        why: The review names one point as the margin of recovery.
    note: >-
      The test is the review's. A leaky output allows negative logits as well as restoring the
      gradient. ReLU2-Neg recovers less on fewer images, so a smaller scale is harder on this claim.
      It went from 10 runs to 20 after a first `quick` run; see relu2-collapses.

  - id: collapse-is-not-lost-gradient
    statement: ReLU2 collapses because its logits cannot be negative, not for want of a gradient.
    source: Section 5.2
    central: true
    scales: &larger [standard, paper]
    falsifier: >-
      With the same ReLU forwards and a leaky one backwards, it recovers to within one point of
      ReLU2-Neg.
    preconditions:
      - {<<: *collapse, id: relu2-collapses}
    note: >-
      ReLU2-Neg recovers less on fewer images, so a smaller scale is harder on this claim.
    checks:
      - <<: *gap
        id: leaky-gradient-gap
        difference: {model: [ReLU2-Neg, ReLU2-LeakyGradient]}
        expect: {above: 1}
        why: The review's margin of recovery.
    estimates:
      - <<: *accuracy
        id: dead-outputs
        where: {model: [ReLU2, ReLU2-Neg, ReLU2-Leaky, ReLU2-LeakyGradient]}
        measure: dead_outputs
        each: model
    plots:
      - kind: bars
        title: Test accuracy on raw pixels
        experiment: raw
        where:
          model: [ReLU, Abs, ReLU2, ReLU2-Neg, ReLU2-Leaky, ReLU2-LeakyGradient, Abs2, Abs2-Neg]
        x: model
        y: accuracy
        unit: seed

  - id: collapse-survives-standardisation
    statement: ReLU2 collapses on standardised pixels, which the paper says that it used.
    central: true
    scales: *larger
    falsifier: It comes within 10 points of ReLU2-Neg, at the paper's rate or at a tuned one.
    preconditions:
      - &learns
        <<: *accuracy
        id: learns-at-the-papers-rate
        experiment: standardised
        where: {model: ReLU2-Neg}
        expect: {above: 57.2}
        why: Below the printed 47.20 plus 10 points, a collapse like the paper's would leave no gap.
      - {<<: *learns, id: learns-at-the-tuned-rate, experiment: tuned}
    checks:
      - {<<: *collapse, id: gap-at-the-papers-rate, experiment: standardised}
      - {<<: *collapse, id: gap-at-the-tuned-rate, experiment: tuned}
    estimates:
      - {<<: *relu2, id: dead-at-the-papers-rate, experiment: standardised, measure: dead_outputs}
      - {<<: *relu2, id: dead-at-the-tuned-rate, experiment: tuned, measure: dead_outputs}

  - id: negation-recovers
    statement: ReLU2-Neg recovers to about the accuracy of the ReLU baseline.
    source: Section 5.3
    central: true
    scales: *larger
    falsifier: The two differ by more than one point.
    checks:
      - <<: &alike
          <<: *gap
          expect: {between: [-1, 1]}
          why: The review's margin of recovery. The paper calls a gap of 0.71 comparable.
        id: gap
        difference: {model: [ReLU2-Neg, ReLU]}
    note: ReLU2-Neg recovers less the fewer images it has, so a smaller scale is harder on this claim.

  - id: baselines-match
    statement: The ReLU and Abs baselines are within one point of each other.
    scales: *larger
    falsifier: They differ by more than one point.
    checks:
      - {<<: *alike, id: gap, difference: {model: [ReLU, Abs]}}
    note: >-
      This tests that they are close. The paper's own claim is that t = 1.14 is not significant,
      but its means and SDs give t = 6.16. Its gap is 0.38 on all the images, so a wider one on
      fewer may come from the scale.

  - id: abs2-matches-abs
    statement: Abs2 matches the Abs baseline.
    scales: *larger
    falsifier: They differ by more than one point.
    checks:
      - {<<: *alike, id: gap, difference: {model: [Abs2, Abs]}}

  - id: abs2-neg-is-worse
    statement: Abs2-Neg is worse and more variable than Abs and Abs2.
    source: Section 5.3
    scales: *larger
    falsifier: It is within one point of either, or varies no more than either.
    checks:
      - <<: &worse
          <<: *gap
          expect: {above: 1}
          why: More than the review's margin of recovery. The paper's gap is 5.
        id: below-abs
        difference: {model: [Abs, Abs2-Neg]}
      - {<<: *worse, id: below-abs2, difference: {model: [Abs2, Abs2-Neg]}}
      - <<: &varies-more
          <<: *gap
          statistic: sd
          expect: {above: 1}
          why: The claim is one of direction, so any ratio of SDs above 1 bears it out.
        id: varies-more-than-abs
        ratio: {model: [Abs2-Neg, Abs]}
      - {<<: *varies-more, id: varies-more-than-abs2, ratio: {model: [Abs2-Neg, Abs2]}}

  - id: bias-changes-nothing
    statement: An output bias leaves these patterns intact.
    source: Table 3
    scales: *larger
    falsifier: With a bias, the collapse, the recovery or one of the Abs patterns is gone.
    checks:
      - <<: *collapse
        id: collapse
        experiment: biased
        difference: {model: [ReLU2-Neg-Bias, ReLU2-Bias]}
      - <<: *alike
        id: recovery
        scales: [paper]
        experiment: biased
        difference: {model: [ReLU2-Neg-Bias, ReLU-Bias]}
      - <<: *alike
        id: abs2-matches-abs
        experiment: biased
        difference: {model: [Abs2-Bias, Abs-Bias]}
      - <<: *worse
        id: abs2-neg-is-worse
        experiment: biased
        difference: {model: [Abs2-Bias, Abs2-Neg-Bias]}
    estimates:
      - <<: *gap
        id: recovery
        scales: [standard]
        experiment: biased
        difference: {model: [ReLU2-Neg-Bias, ReLU-Bias]}
    note: >-
      ReLU2-Neg falls behind ReLU on few images with or without a bias, so its recovery is judged at
      the paper's scale only. The number of images was set for cost, after trial runs on other seeds.
      The arms without a bias have more images, so a difference from them may come from the scale.

  - id: abs-has-no-dead-units
    statement: Abs networks have no dead units.
    scales: *larger
    falsifier: A hidden or output unit of any run is never active on the test images.
    checks:
      - &none-dead
        <<: *accuracy
        id: hidden
        where: {model: [Abs, Abs2, Abs2-Neg]}
        each: model
        measure: dead_hidden
        statistic: sum
        exact: true
        expect: {between: [0, 0]}
        why: The claim is that there are none.
      - {<<: *none-dead, id: outputs, measure: dead_outputs}
    note: >-
      This is a count over the runs made, and nearly true by construction: an absolute value is
      dead only when its input is zero on every image.

  - id: offset-l2-beats-baselines
    statement: OffsetL2, as coded, is more accurate than the baseline with the same activation.
    source: Table 5
    scales: *larger
    falsifier: One of its four models is no more accurate.
    checks:
      - <<: &better
          <<: *gap
          experiment: long
          expect: {above: 0}
          why: The claim is one of direction. The printed gains are 0.7 to 1.7 points.
        id: relu
        difference: {model: [ReLU-L2, ReLU-Bias]}
      - {<<: *better, id: relu-negated, difference: {model: [ReLU-L2-Neg, ReLU-Bias]}}
      - {<<: *better, id: abs, difference: {model: [Abs-L2, Abs-Bias]}}
      - {<<: *better, id: abs-negated, difference: {model: [Abs-L2-Neg, Abs-Bias]}}
    estimates:
      - &coded
        <<: *accuracy
        id: negative-alphas
        experiment: long
        where: {model: [ReLU-L2, ReLU-L2-Neg, Abs-L2, Abs-L2-Neg]}
        each: model
        measure: negative_alphas
      - {<<: *coded, id: floored-outputs, measure: floored_outputs}
    note: >-
      As coded, alpha is not squared. Where it turns negative, the output is not a distance. Few
      images and steps weaken the baselines, which may enlarge the gain.

  - id: printed-offset-l2-beats-baselines
    statement: OffsetL2, as printed, is more accurate than the baseline with the same activation.
    source: Section 6.4
    scales: *larger
    falsifier: One of its models is no more accurate.
    checks:
      - {<<: *better, id: relu-negated, difference: {model: [ReLU-L2-Neg-Printed, ReLU-Bias]}}
      - {<<: *better, id: abs-negated, difference: {model: [Abs-L2-Neg-Printed, Abs-Bias]}}
      - {<<: *better, id: relu, scales: [paper], difference: {model: [ReLU-L2-Printed, ReLU-Bias]}}
      - {<<: *better, id: abs, scales: [paper], difference: {model: [Abs-L2-Printed, Abs-Bias]}}
    note: Below the paper's scale, only the two negated models are run.

  - id: offset-l2-is-steady
    statement: OffsetL2 varies less between runs than the baselines, with an SD of at most 0.14.
    source: Table 5
    scales: *larger
    falsifier: It varies as much as its baseline or, at the paper's scale, its SD is larger.
    checks:
      - {<<: *varies-more, id: relu, experiment: long, ratio: {model: [ReLU-Bias, ReLU-L2]}}
      - {<<: *varies-more, id: abs, experiment: long, ratio: {model: [Abs-Bias, Abs-L2]}}
      - <<: *coded
        id: sd
        scales: [paper]
        measure: accuracy
        statistic: sd
        expect: {below: 0.149}
        why: The printed 0.14 is at most 0.145 before rounding, and divides by 20 rather than 19.
    note: An SD depends on the number of images, so 0.14 itself is judged at the paper's scale only.

  - id: offset-l2-ignores-negation
    statement: With OffsetL2, negation makes no difference.
    source: Table 5
    scales: *larger
    falsifier: A model and its negation differ by more than one point.
    checks:
      - {<<: *alike, id: relu, experiment: long, difference: {model: [ReLU-L2, ReLU-L2-Neg]}}
      - {<<: *alike, id: abs, experiment: long, difference: {model: [Abs-L2, Abs-L2-Neg]}}

  - id: logits-follow-prototype-distance
    statement: The logits of ReLU2-Neg encode the distance to each class's prototype.
    by: review
    central: true
    scales: *larger
    falsifier: >-
      Some class's logit does not fall with its Mahalanobis distance, or the correlation is no
      stronger than in a plain ReLU network or after training on shuffled labels.
    checks:
      - <<: &correlation
          experiment: prototypes
          where: {model: ReLU2-Neg, targets: real, covariance: own}
          measure: correlation
          unit: seed
        id: every-class
        each: class
        expect: {below: 0}
        why: The review asks for one ordering, nearer meaning larger, in all ten classes.
      - &stronger
        <<: *correlation
        id: stronger-than-plain-relu
        where: {targets: real, covariance: own}
        pool: class
        difference: {model: [ReLU2-Neg, ReLU]}
        paired: false
        expect: {below: 0}
        why: Any classifier's logits follow distance somewhat, so a distance code must do more.
      - <<: *stronger
        id: stronger-than-shuffled-labels
        where: {model: ReLU2-Neg, covariance: own}
        difference: {targets: [real, shuffled]}
        why: Logits and distances both grow with an image's ink, whatever was learnt.
    estimates:
      - <<: *correlation
        id: by-network-and-covariance
        where: {model: [ReLU2-Neg, ReLU], targets: real}
        pool: class
        each: [model, covariance]
    plots:
      - kind: bars
        title: Correlation of each class's logit with the distance to its prototype
        experiment: prototypes
        where: {model: [ReLU2-Neg, ReLU], targets: real}
        x: class
        y: correlation
        by: model
        panels: covariance
        unit: seed

  - id: networks-prefer-distance-codes
    by: re-test
    statement: Networks naturally prefer distance codes to intensity codes.
    scales: *larger
    falsifier: With either activation, the network held to a distance code is the less accurate.
    checks:
      - <<: &prefers
          <<: *gap
          expect: {above: 0}
          why: The claim is one of direction.
        id: relu
        difference: {model: [ReLU2-Neg, ReLU2]}
      - {<<: *prefers, id: abs, difference: {model: [Abs2-Neg, Abs2]}}
    note: >-
      The paper never measures this, so the test is a reading of it: a preference of networks at
      large should not depend on the activation. The paper's own Abs figures go against that
      reading, which it explains by geometry.

  # The paper's SDs divide by 20. Each `sd` below is the printed one times sqrt(20 / 19).
  - id: discussion-accuracies
    statement: After 5,000 steps the accuracies are those of the discussion.
    source: Section 6
    scales: [paper]
    falsifier: A model's mean accuracy misses its printed value.
    note: Four of the six figures are in the discussion. All six are in the authors' notes.
    checks:
      - &printed
        <<: *accuracy
        id: ReLU
        where: {model: ReLU}
        printed: {value: 95.64, sd: 0.195, n: 20}
        expect: {between: [-0.5, 0.5]}
        why: >-
          Half a point, which is under the least gap between the paper's two sets of figures, or
          the printed SD where that is larger.
      - {<<: *printed, id: Abs, where: {model: Abs},
         printed: {value: 95.26, sd: 0.195, n: 20}}
      - {<<: *printed, id: ReLU2, where: {model: ReLU2},
         printed: {value: 47.20, sd: 12.312, n: 20}, expect: {between: [-12, 12]}}
      - {<<: *printed, id: ReLU2-Neg, where: {model: ReLU2-Neg},
         printed: {value: 94.93, sd: 0.154, n: 20}}
      - {<<: *printed, id: Abs2, where: {model: Abs2},
         printed: {value: 95.35, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2-Neg, where: {model: Abs2-Neg},
         printed: {value: 90.08, sd: 2.627, n: 20}, expect: {between: [-2.56, 2.56]}}

  - id: table-2-accuracies
    statement: After 5,000 steps the accuracies are those of Table 2.
    source: Table 2
    scales: [paper]
    falsifier: A model's mean accuracy misses its printed value.
    note: Table 2 disagrees with the discussion. Its rows equal those of Table 5, at 50,000 steps.
    checks:
      - {<<: *printed, id: ReLU, where: {model: ReLU},
         printed: {value: 96.62, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs, where: {model: Abs},
         printed: {value: 95.87, sd: 0.226, n: 20}}
      - {<<: *printed, id: ReLU2, where: {model: ReLU2},
         printed: {value: 56.31, sd: 19.812, n: 20}, expect: {between: [-19.31, 19.31]}}
      - {<<: *printed, id: ReLU2-Neg, where: {model: ReLU2-Neg},
         printed: {value: 96.46, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2, where: {model: Abs2},
         printed: {value: 95.95, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2-Neg, where: {model: Abs2-Neg},
         printed: {value: 92.25, sd: 2.124, n: 20}, expect: {between: [-2.07, 2.07]}}

  - id: table-3-accuracies
    statement: With an output bias the accuracies are those of Table 3.
    source: Table 3
    scales: [paper]
    falsifier: A model's mean accuracy misses its printed value.
    checks:
      - {<<: *printed, id: ReLU-Bias, where: {model: ReLU-Bias},
         printed: {value: 95.69, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs-Bias, where: {model: Abs-Bias},
         printed: {value: 95.23, sd: 0.164, n: 20}}
      - {<<: *printed, id: ReLU2-Bias, where: {model: ReLU2-Bias},
         printed: {value: 39.94, sd: 19.329, n: 20}, expect: {between: [-18.84, 18.84]}}
      - {<<: *printed, id: ReLU2-Neg-Bias, where: {model: ReLU2-Neg-Bias},
         printed: {value: 94.92, sd: 0.185, n: 20}}
      - {<<: *printed, id: Abs2-Bias, where: {model: Abs2-Bias},
         printed: {value: 95.38, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2-Neg-Bias, where: {model: Abs2-Neg-Bias},
         printed: {value: 90.53, sd: 2.421, n: 20}, expect: {between: [-2.36, 2.36]}}

  - id: table-5-accuracies
    statement: After 50,000 steps the accuracies are those of Table 5.
    source: Table 5
    scales: [paper]
    falsifier: A model's mean accuracy misses its printed value.
    checks:
      - {<<: *printed, id: ReLU-Bias, where: {model: ReLU-Bias}, experiment: long,
         printed: {value: 96.62, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs-Bias, where: {model: Abs-Bias}, experiment: long,
         printed: {value: 95.87, sd: 0.226, n: 20}}
      - {<<: *printed, id: ReLU2-Bias, where: {model: ReLU2-Bias}, experiment: long,
         printed: {value: 56.31, sd: 19.812, n: 20}, expect: {between: [-19.31, 19.31]}}
      - {<<: *printed, id: ReLU2-Neg-Bias, where: {model: ReLU2-Neg-Bias}, experiment: long,
         printed: {value: 96.46, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2-Bias, where: {model: Abs2-Bias}, experiment: long,
         printed: {value: 95.95, sd: 0.174, n: 20}}
      - {<<: *printed, id: Abs2-Neg-Bias, where: {model: Abs2-Neg-Bias}, experiment: long,
         printed: {value: 92.25, sd: 2.124, n: 20}, expect: {between: [-2.07, 2.07]}}
      - {<<: *printed, id: ReLU-L2, where: {model: ReLU-L2}, experiment: long,
         printed: {value: 97.33, sd: 0.133, n: 20}}
      - {<<: *printed, id: ReLU-L2-Neg, where: {model: ReLU-L2-Neg}, experiment: long,
         printed: {value: 97.36, sd: 0.144, n: 20}}
      - {<<: *printed, id: Abs-L2, where: {model: Abs-L2}, experiment: long,
         printed: {value: 97.61, sd: 0.072, n: 20}}
      - {<<: *printed, id: Abs-L2-Neg, where: {model: Abs-L2-Neg}, experiment: long,
         printed: {value: 97.56, sd: 0.092, n: 20}}

audit:
  - {id: relu-table-2, quantity: ReLU, value: "96.62", sd: "0.17", <<: &table-2 {source: Table 2, n: 20}}
  - {id: abs-table-2, quantity: Abs, value: "95.87", sd: "0.22", <<: *table-2}
  - {id: relu2-table-2, quantity: ReLU2, value: "56.31", sd: "19.31", <<: *table-2}
  - {id: relu2-neg-table-2, quantity: ReLU2-Neg, value: "96.46", sd: "0.17", <<: *table-2}
  - {id: abs2-table-2, quantity: Abs2, value: "95.95", sd: "0.17", <<: *table-2}
  - {id: abs2-neg-table-2, quantity: Abs2-Neg, value: "92.25", sd: "2.07", <<: *table-2}
  - {id: relu2-discussion, quantity: ReLU2, value: "47.20", sd: "12.00", <<: &discussion {source: Section 6, n: 20}}
  - {id: relu2-neg-discussion, quantity: ReLU2-Neg, value: "94.93", sd: "0.15", <<: *discussion}
  - {id: abs2-discussion, quantity: Abs2, value: "95.35", sd: "0.17", <<: *discussion}
  - {id: abs2-neg-discussion, quantity: Abs2-Neg, value: "90.08", sd: "2.56", <<: *discussion}
  - id: relu-against-abs
    source: Section 5.1
    test: t(38) = 1.14, p = 0.26, Cohen's d = 0.37
    compares: [ReLU, Abs]
  - id: relu2-against-relu
    source: Section 5.2
    test: t(38) = -17.33, p < 0.001, Cohen's d = 5.56
    compares: [ReLU2, ReLU]
  - id: abs2-against-abs
    source: Section 5.2
    test: t(38) = 1.4967, p = 0.1427, Cohen's d = 0.47
    compares: [Abs2, Abs]
  - id: relu2-against-relu2-neg
    source: Section 5.3
    test: t(38) = -17.33, p < 0.001, Cohen's d = 5.48
    compares: [ReLU2, ReLU2-Neg]
  - id: relu2-neg-against-relu
    source: Section 5.3
    test: t(38) = -12.78, p < 0.001, Cohen's d = 4.04
    compares: [ReLU2-Neg, ReLU]
  - id: abs2-neg-against-abs
    source: Section 5.3
    test: t(38) = -8.81, p < 0.001, Cohen's d = 2.79
    compares: [Abs2-Neg, Abs]
  - id: abs2-against-abs2-neg
    source: Section 5.3
    test: t(38) = 8.97, p < 0.001, Cohen's d = 2.84
    compares: [Abs2, Abs2-Neg]

# A model-written review, restated. `either` marks a request that predicts no outcome.
review:
  summary: >-
    The paper holds that networks favour codes in which a small activation means nearness to a
    prototype. Its evidence is six two-layer MNIST classifiers, of which one collapses and recovers
    when its output is negated, and a new layer, OffsetL2, that computes such a distance outright.
  comments:
    - id: collapse-may-be-dead-units
      section: Sections 5.2, 5.3 and 6.2
      text: >-
        ReLU2 and ReLU2-Neg differ in how gradient reaches their outputs, and not only in their
        code. A ReLU2 output that turns negative for its own class stops learning, and the paper
        itself counts many such units. The familiar dying of ReLUs would explain the collapse with
        no preference for distances.
      answered_by: {collapse-comes-with-dead-outputs: pass, collapse-is-not-lost-gradient: fail}
    - id: try-a-leaky-output
      text: >-
        Give ReLU2 a LeakyReLU(0.1) output and change nothing else. If it then comes within a point
        of ReLU2-Neg, the collapse was a lack of gradient, and the paper loses its main evidence.
      answered_by: {collapse-is-not-dead-units: fail}
      correction: >-
        The review argues from 86.5% of outputs being dead or nearly so, which adds the paper's
        33.00% to its 53.50%. In the authors' code the second figure includes the first, so the
        total is 53.5%.
    - id: the-code-is-never-measured
      section: Sections 6.1 to 6.3
      text: >-
        A network is said to hold a distance code because of a sign that its designers chose.
        Whether the logits of ReLU2-Neg follow the distance to class prototypes should be measured.
      answered_by: {logits-follow-prototype-distance: either}
    - id: abs2-neg-is-explained-afterwards
      section: Sections 5.3 and 6.3
      text: >-
        With Abs, the network held to a distance code is the worse one, against the hypothesis. The
        account of this came after the result, and rests on class centres that are never located.
      answered_by: {networks-prefer-distance-codes/abs: fail}
    - id: offset-l2-is-a-distance-by-design
      section: Section 6.4
      text: >-
        OffsetL2 is built to compute a distance, much like a radial basis layer. That it does well
        cannot show what ordinary networks prefer.
      untested: This concerns what follows from the result, which no run can decide.
    - id: offset-l2-trained-longer
      section: Section 6.4, Table 5
      text: >-
        OffsetL2 had 50,000 steps and the models of Tables 2 and 3 had 5,000, so its lead may come
        from training and not from its design.
      answered_by: {offset-l2-beats-baselines: fail}
      correction: >-
        Table 5 has baselines of its own, which were also trained for 50,000 steps, so its
        comparison is fair in length. OffsetL2 does have twice the parameters in its last layer.
    - id: the-statistics-disagree
      section: Sections 5.2, 5.3 and 6.2
      text: >-
        ReLU2 has one accuracy in Table 2 and another in the discussion, and two comparisons share
        a t of -17.33. The claims cannot be judged until these figures are put right.
      audit: [relu2-table-2, relu2-discussion, relu2-against-relu, relu2-against-relu2-neg]
    - id: comparable-despite-its-test
      section: Section 5.3
      text: >-
        ReLU2-Neg is called comparable to ReLU beside a t of -12.78, which says that they differ.
        The size of the gap needs stating.
      answered_by: {negation-recovers: either}
    - id: a-test-looks-copied
      severity: minor
      section: Section 5.3
      text: One t test seems to have been carried over from the paragraph before.
      audit: [relu2-against-relu]
