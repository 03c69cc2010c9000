format: 1
paper:
  title: Investigating Multilingual NMT Representations at Scale
  arxiv: 1909.02197

# As written, each experiment is the full protocol: every sentence of NTREX and every layer.
experiments:
  pairs:
    uses: language-similarity
    with: &encoder
      model: google-bert/bert-base-multilingual-cased
      layers: [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]
      pairings: [pooled, aligned]
      alignment_layer: 8
      directions: 64
      max_directions: 660
  clusters:
    uses: language-clusters
    with: *encoder
  neighbours:
    uses: language-neighbours
    with: {<<: *encoder, of: [srp_Cyrl, hrv_Latn]}
  sinhala:
    uses: language-neighbours
    with:
      model: FacebookAI/xlm-roberta-base
      languages: [sin_Sinh, ben_Beng, guj_Gujr, hin_Deva, mar_Deva, nep_Deva, pan_Guru, urd_Arab,
                  snd_Arab, kan_Knda, mal_Mlym, tam_Taml, tel_Telu]
      of: [sin_Sinh]
      layers: [0, 3, 6, 9, 12]
      directions: 64
      max_directions: 660

  out-of-english:
    uses: translation-similarity
    with:
      model: google-t5/t5-small
      pairs: &out-of-english [[eng_Latn, deu_Latn], [eng_Latn, fra_Latn], [eng_Latn, ron_Latn]]
      reworded: &reworded "translate {source} into {target}:"
      layers: [0, 1, 2, 3, 4, 5, 6]
      pairings: [pooled, same_token, cross_attention]
      directions: 32
      max_directions: 512
  into-english:
    uses: translation-similarity
    with:
      model: google/flan-t5-small
      pairs: &both-ways [[deu_Latn, eng_Latn], [fra_Latn, eng_Latn], [ron_Latn, eng_Latn],
                         [eng_Latn, deu_Latn], [eng_Latn, fra_Latn], [eng_Latn, ron_Latn]]
      reworded: *reworded
      stacks: [encoder, decoder]
      layers: [0, 2, 4, 6, 8]
      pairings: [pooled, same_token, cross_attention]
      directions: 32
      max_directions: 512
  t5-quality:
    uses: translation-quality
    with: {model: google-t5/t5-small, pairs: *out-of-english}
  flan-quality:
    uses: translation-quality
    with: {model: google/flan-t5-small, pairs: *both-ways}

  tuning:
    uses: fine-tuning-shift
    with:
      model: google/flan-t5-base
      languages: [fra_Latn, spa_Latn, ita_Latn, por_Latn, ron_Latn, cat_Latn,
                  deu_Latn, nld_Latn, swe_Latn, dan_Latn, afr_Latn, ltz_Latn]
      tune_on: [fra_Latn, spa_Latn, ita_Latn, por_Latn, ron_Latn, cat_Latn,
                deu_Latn, nld_Latn, swe_Latn, dan_Latn, afr_Latn, nya_Latn]
      seeds: 5
      sentences: 1000
      steps: 200
      batch_size: 16
      learning_rate: 0.001
      directions: 64
      max_directions: 330
  tuning-quality:
    uses: translation-quality
    with:
      model: google/flan-t5-base
      pairs: [[fra_Latn, eng_Latn], [spa_Latn, eng_Latn], [ita_Latn, eng_Latn],
              [por_Latn, eng_Latn], [ron_Latn, eng_Latn], [cat_Latn, eng_Latn],
              [deu_Latn, eng_Latn], [nld_Latn, eng_Latn], [swe_Latn, eng_Latn],
              [dan_Latn, eng_Latn], [afr_Latn, eng_Latn], [ltz_Latn, eng_Latn]]

deviations:
  - experiments: [pairs, clusters, neighbours]
    stand_in: >-
      The paper's translation model is private. Multilingual BERT, an encoder that was never
      trained to translate, stands in for its encoder.
  - experiments: [sinhala]
    stand_in: >-
      The paper's translation model is private. XLM-R, an encoder that was never trained to
      translate, stands in for its encoder, since multilingual BERT cannot read Sinhala.
  - experiments: [out-of-english, t5-quality]
    stand_in: >-
      The paper's model is private. T5-small stands in: it translates English into three
      languages, and is told which by a prompt.
  - experiments: [into-english, flan-quality, tuning, tuning-quality]
    stand_in: The paper's model is private. Flan-T5, prompted to translate, stands in.
  - stand_in: The paper's 3,000 evaluation sentences are private. Public text stands in.
  - experiments: [pairs, clusters, neighbours, sinhala, out-of-english, into-english, tuning]
    assumed: >-
      Verdicts rest on a held-out score with a fixed number of directions, since in-sample SVCCA
      has no valid interval. The in-sample score keeps 99% of the variance, up to a third as many
      directions as there are sentences. Special tokens and prompts are not pooled.
  - experiments: [tuning]
    stand_in: >-
      Flan-T5's training counts are not public. A language's tokens per English token stand in for
      its resource level: the vocabulary splits the languages that it saw least the most.
    assumed: >-
      The paper's fine-tuning steps and rate are not known. The rate is the one that T5 was
      fine-tuned with, and the training text is from NTREX.

scales:
  quick:
    - experiments: [out-of-english]
      with:
        dataset: pypi:imdb
        key_column: text
        documents: true
        names: {text: English}
        pairs: [[text, deu_Latn], [text, fra_Latn], [text, ron_Latn]]
        sentences: 660
        min_words: 4
        max_words: 12
        per_article: 4
        layers: [1, 5, 6]
        pairings: [pooled, same_token]
        directions: 12
        max_directions: 220
      stand_in: Sentences of IMDb reviews, which have no translations to align by cross-attention.
      reduced: 660 sentences of 4 to 12 words, three layers and 12 held-out directions.
  standard:
    - experiments: [pairs, clusters, neighbours]
      with:
        languages: [afr_Latn, dan_Latn, deu_Latn, nld_Latn, swe_Latn,
                    fra_Latn, ita_Latn, por_Latn, ron_Latn, spa_Latn,
                    ces_Latn, hrv_Latn, pol_Latn, slk_Latn, slv_Latn,
                    aze_Latn, tur_Latn, uzb_Latn, est_Latn, fin_Latn,
                    lav_Latn, lit_Latn, ind_Latn, msa_Latn,
                    bel_Cyrl, bul_Cyrl, mkd_Cyrl, rus_Cyrl, srp_Cyrl, ukr_Cyrl,
                    bak_Cyrl, kaz_Cyrl, kir_Cyrl, tat_Cyrl,
                    hin_Deva, urd_Arab, tam_Taml, tel_Telu, arb_Arab, heb_Hebr]
        layers: [0, 3, 6, 9, 12]
        <<: &short {min_words: 3, max_words: 10, directions: 32, max_directions: 100}
      reduced: >-
        40 languages, five layers, the 307 sentences of 3 to 10 English words, 32 held-out
        directions and at most 100 in-sample ones.
    - experiments: [sinhala]
      with:
        languages: [sin_Sinh, ben_Beng, hin_Deva, mar_Deva, kan_Knda, tam_Taml, tel_Telu]
        <<: *short
      reduced: >-
        Three Indic and three Dravidian neighbours, the 307 sentences of 3 to 10 English words, 32
        held-out directions and at most 100 in-sample ones.
    - experiments: [out-of-english]
      with: {min_words: 3, max_words: 20, layers: [0, 1, 3, 5, 6], directions: 16, max_directions: 340}
      reduced: >-
        The 1,047 sentences of 3 to 20 words, five layers, 16 held-out directions and at most 340
        in-sample ones.
    - experiments: [into-english]
      with: {min_words: 3, max_words: 18, layers: [0, 4, 8], directions: 15, max_directions: 280}
      reduced: >-
        The 888 sentences of 3 to 18 English words, three layers, 15 held-out directions and at
        most 280 in-sample ones.
    - experiments: [t5-quality, flan-quality, tuning-quality]
      with: {sentences: 50, per_article: 1, min_words: 6, max_words: 12}
      reduced: Translation quality is measured on 50 sentences of 6 to 12 English words.
    - experiments: [tuning, tuning-quality]
      with: {model: google/flan-t5-small}
      reduced: The small Flan-T5, not the base one.
    - experiments: [tuning]
      with:
        tune_on: [fra_Latn, spa_Latn, deu_Latn, nld_Latn, nya_Latn]
        seeds: 2
        sentences: 90
        min_words: 3
        max_words: 10
        steps: 12
        batch_size: 8
        directions: 16
        max_directions: 30
      reduced: >-
        Five fine-tuning languages, two seeds and 12 steps of 8 sentences. Shifts are measured on
        90 sentences of 3 to 10 English words, with 16 held-out directions and at most 30
        in-sample ones, and a third of those sentences are translated.

claims:
  - id: languages-cluster-by-family
    statement: Encoder representations of languages group by family and branch.
    central: true
    scales: &full [standard, paper]
    falsifier: >-
      Among languages of one script, those of one genus or family are no more alike at the top
      layer than the others.
    note: >-
      The language is the unit, so intervals take the sentences as given. `excess` removes each
      language's overall similarity to the rest, or large, well-modelled genera could pass alone.
      Shared subwords count as similarity, so a pass does not show that training made the groups.
    checks:
      - &genus
        id: same-genus-is-closer
        experiment: pairs
        where: {layer: 12, pairing: pooled, comparable: true, script: [Latn, Cyrl]}
        each: script
        measure: held_out
        unit: &language-pair {pair: [first, second]}
        difference: {same_genus: [true, false]}
        expect: {above: 0}
        why: &direction The paper gives a direction and no size.
      - {<<: *genus, id: beyond-overall-similarity, measure: excess}
      - &family
        id: same-family-is-closer
        experiment: pairs
        where: {layer: 12, pairing: pooled, comparable: true, script: Latn}
        measure: excess
        unit: *language-pair
        difference: {same_family: [true, false]}
        expect: {above: 0}
        why: The paper gives a direction. A family includes its genera, so this shows nothing beyond them.
    estimates:
      - id: in-sample-genus-gap
        experiment: pairs
        where: {layer: 12, comparable: true, script: Latn}
        each: pairing
        measure: svcca
        unit: *language-pair
        difference: {same_genus: [true, false]}
      - id: cka-genus-gap
        experiment: pairs
        where: {layer: 12, comparable: true, script: Latn}
        each: pairing
        measure: cka
        unit: *language-pair
        difference: {same_genus: [true, false]}
      - &top-of-pairs
        id: in-sample-svcca
        experiment: pairs
        where: {layer: 12}
        each: pairing
        measure: svcca
        unit: *language-pair
        exact: true
      - {<<: *top-of-pairs, id: shuffled-floor, measure: floor}
      - {<<: *top-of-pairs, id: kept-directions, measure: kept_first}
      - &clustering
        id: adjusted-rand-index
        experiment: clusters
        each: [pairing, layer]
        measure: rand_index
        unit: language
        exact: true
      - {<<: *clustering, id: nearest-neighbour-in-genus, measure: nearest_in_genus}
      - {<<: *clustering, id: permutation-p-value, measure: p_value, where: {layer: [0, 12]}}
    plots:
      - &map
        kind: scatter
        title: Spectral embedding of pooled SVCCA at the top layer
        experiment: clusters
        where: {layer: 12, pairing: pooled}
        x: x
        y: y
        by: family
        label: name
      - <<: *map
        title: Spectral embedding of pooled SVCCA at the embeddings
        where: {layer: 0, pairing: pooled}
      - kind: curve
        title: Held-out similarity of Latin-script languages, within and between genera
        experiment: pairs
        where: {script: Latn}
        x: layer
        y: held_out
        by: same_genus
        panels: pairing

  - id: families-survive-token-alignment
    statement: The grouping by family is no artefact of mean pooling.
    by: review
    central: true
    scales: *full
    falsifier: With aligned tokens as rows, languages of one genus or family are no more alike.
    checks:
      - &aligned-genus
        <<: *genus
        where: {layer: 12, pairing: aligned, comparable: true, script: [Latn, Cyrl]}
        why: The review asks whether the clusters reappear, and gives no size.
      - {<<: *aligned-genus, id: beyond-overall-similarity, measure: excess}
      - {<<: *family, where: {layer: 12, pairing: aligned, comparable: true, script: Latn}}
    plots:
      - <<: *map
        title: Spectral embedding of token-aligned SVCCA at the top layer
        where: {layer: 12, pairing: aligned}

  - id: script-gives-way-to-family
    statement: Script matters more at the embeddings, and family more at the top of the encoder.
    scales: *full
    falsifier: From the embeddings to the top, script's effect does not shrink or genus's does not grow.
    checks:
      - id: script-effect-shrinks
        experiment: pairs
        where: {pairing: pooled, comparable: true, same_genus: false}
        measure: held_out
        unit: *language-pair
        difference:
          - {where: {layer: 12}, difference: {same_script: [true, false]}}
          - {where: {layer: 0}, difference: {same_script: [true, false]}}
        expect: {below: 0}
        why: *direction
      - id: genus-effect-grows
        experiment: pairs
        where: {pairing: pooled, comparable: true, same_script: true}
        measure: held_out
        unit: *language-pair
        difference:
          - {where: {layer: 12}, difference: {same_genus: [true, false]}}
          - {where: {layer: 0}, difference: {same_genus: [true, false]}}
        expect: {above: 0}
        why: *direction

  - id: serbian-and-croatian-meet
    statement: >-
      At the top of the encoder, Serbian in Cyrillic and Croatian in Latin script are each other's
      nearest neighbours.
    scales: *full
    falsifier: Some other language is nearer to one of them.
    note: >-
      Intervals are over articles and take the fitted directions as given. Bosnian and Serbian in
      Latin script, which are almost Croatian and are not in the paper's plot, are no rivals.
    checks:
      - &croatian-leads
        id: croatian-is-nearest-to-serbian
        experiment: neighbours
        where: {layer: 12, pairing: pooled, language: srp_Cyrl, neighbour: {not: [hrv_Latn]}}
        each: neighbour
        measure: held_out
        unit: article
        difference: [{where: {neighbour: hrv_Latn}}, {}]
        expect: {above: 0}
        why: The nearest neighbour leads every other language.
        scales: [standard]
      - &serbian-leads
        <<: *croatian-leads
        id: serbian-is-nearest-to-croatian
        where: {layer: 12, pairing: pooled, language: hrv_Latn, neighbour: {not: [srp_Cyrl]}}
        difference: [{where: {neighbour: srp_Cyrl}}, {}]
      - <<: *croatian-leads
        where: {layer: 12, pairing: pooled, language: srp_Cyrl,
                neighbour: {not: [hrv_Latn, bos_Latn, srp_Latn]}}
        scales: [paper]
      - <<: *serbian-leads
        where: {layer: 12, pairing: pooled, language: hrv_Latn,
                neighbour: {not: [srp_Cyrl, bos_Latn, srp_Latn]}}
        scales: [paper]
    estimates:
      - &rank
        id: rank-of-croatian-for-serbian
        experiment: neighbours
        where: {language: srp_Cyrl, neighbour: hrv_Latn}
        each: [pairing, layer]
        measure: rank
        unit: article
        exact: true
      - <<: *rank
        id: rank-of-serbian-for-croatian
        where: {language: hrv_Latn, neighbour: srp_Cyrl}
    plots:
      - kind: bars
        title: Nearest neighbours of Serbian in Cyrillic, pooled
        experiment: neighbours
        where: {language: srp_Cyrl, pairing: pooled, layer: [0, 6, 12]}
        x: neighbour
        y: held_out
        panels: layer
        top: 8
        unit: article

  - id: sinhala-moves-to-dravidian
    statement: Sinhala lies near Indo-Aryan languages at the embeddings and Dravidian ones at the top.
    scales: *full
    falsifier: It is no nearer to Indo-Aryan at the embeddings, or no nearer to Dravidian at the top.
    note: Intervals are over articles and take the fitted directions as given.
    preconditions:
      - id: reads-the-scripts
        experiment: sinhala
        where: {layer: 0}
        each: neighbour
        measure: unknown_share
        unit: article
        exact: true
        expect: {below: 0.05}
        why: Languages that are read as unknown tokens look alike for that reason alone.
    checks:
      - &indic-lead
        id: indic-at-the-embeddings
        experiment: sinhala
        where: {layer: 0}
        pool: neighbour
        measure: held_out
        unit: article
        difference: {genus: [Indic, Dravidian]}
        expect: {above: 0}
        why: *direction
      - {<<: *indic-lead, id: dravidian-at-the-top, where: {layer: 12}, expect: {below: 0}}
    plots:
      - kind: curve
        title: Held-out similarity of Sinhala to each genus
        experiment: sinhala
        pool: neighbour
        x: layer
        y: held_out
        by: genus
        unit: article

  - id: encoding-depends-on-target
    statement: >-
      Out of English, the encodings of one sentence drift apart with depth according to the target
      language.
    source: Section 3.3, Figure 5b
    central: true
    falsifier: >-
      Pooled encodings for two targets are no further apart at the top than after the first layer,
      or no further apart than when one word of the prompt changes and the target stays.
    note: &crossed-note >-
      Intervals cover both the held-out articles and the choice of articles to fit on, for the
      languages named. At the quick scale, translation quality is not checked.
    preconditions:
      - &t5-translates
        id: translates
        experiment: t5-quality
        each: [source, target]
        unit: article
        difference: [{measure: chrf}, {measure: copy_chrf}]
        expect: {above: 5}
        why: >-
          Shared names and cognates give chrF without any translating, so the model must beat a
          copy of the source, by more than tidying its punctuation would.
        scales: *full
    checks:
      - &drift
        id: grows-with-depth
        experiment: out-of-english
        where: {change: target, pairing: pooled}
        pool: pair
        measure: distance
        unit: &fit-and-article {crossed: [fit, article]}
        difference: {layer: [6, 1]}
        expect: {above: 0}
        why: The embeddings are the same by construction, so the first layer is the start.
      - &beyond-wording
        <<: *drift
        id: exceeds-a-rewording
        where: {layer: 6, pairing: pooled}
        difference: {change: [target, wording]}
        why: Any change of prompt moves the states. That of the target must move them further.
    estimates:
      - &top-distance
        id: distance
        experiment: out-of-english
        where: {layer: 6}
        each: [change, pairing]
        pool: pair
        measure: distance
        unit: *fit-and-article
      - &top-svcca {<<: *top-distance, id: in-sample-svcca, measure: svcca, exact: true}
      - {<<: *top-svcca, id: cka, measure: cka}
      - &top-floor
        <<: *top-svcca
        id: shuffled-floor
        measure: floor
        where: {layer: 6, change: target}
        each: pairing
      - {<<: *top-floor, id: kept-directions, measure: kept_first}
    plots:
      - &by-layer
        kind: curve
        title: Held-out distance between encodings of the same English sentence
        experiment: out-of-english
        pool: pair
        x: layer
        y: distance
        by: change
        panels: pairing
      - {<<: *by-layer, title: In-sample SVCCA between the same encodings, y: svcca}

  - id: divergence-survives-token-alignment
    statement: The top layer's dependence on the target language is no artefact of mean pooling.
    source: The review's main test
    by: review
    central: true
    falsifier: >-
      With tokens as rows, paired exactly or by cross-attention, the distance between targets is
      under half the pooled one, or no more than a rewording gives.
    note: *crossed-note
    preconditions: [*t5-translates]
    checks:
      - &keeps-half
        <<: *drift
        id: keeps-half-the-pooled-distance
        where: {change: target, layer: 6, pairing: {not: [pooled]}}
        each: pairing
        difference: null
        ratio: [{}, {where: {pairing: pooled}}]
        expect: {above: 0.5}
        why: &half >-
          Neither the paper nor the review gives a size. A divergence of which most is lost has
          not survived, so the line between surviving and vanishing is drawn at half. The ratio also
          depends on how variance is spread over directions, by a factor of 1.7 in one simulation.
      - {<<: *beyond-wording, where: {layer: 6, pairing: {not: [pooled]}}, each: pairing}

  - id: token-divergence-vanishes-at-the-top
    statement: >-
      With tokens as rows, encodings drift apart by target as pooled ones do, except at the top
      layer, where the divergence vanishes.
    source: Appendix A.3
    falsifier: >-
      The token distance is over half the pooled one at the top, or under half of it one layer
      below.
    note: *crossed-note
    preconditions: [*t5-translates]
    checks:
      - &token-share
        <<: *drift
        id: matches-below-the-top
        where: {change: target, layer: 5}
        difference: null
        ratio: {pairing: [same_token, pooled]}
        expect: {above: 0.5}
        why: *half
      - <<: *token-share
        id: vanishes-at-the-top
        where: {change: target, layer: 6}
        expect: {below: 0.5}

  - id: sources-converge-up-the-encoder
    statement: Into English, source languages grow more alike up the encoder.
    scales: *full
    falsifier: They are no more alike at the top than at the embeddings, pooled or token-aligned.
    preconditions:
      - &flan-translates {<<: *t5-translates, experiment: flan-quality, where: {target: eng_Latn}}
    checks:
      - id: top-above-embeddings
        experiment: into-english
        where: {change: source, stack: encoder}
        each: pairing
        pool: pair
        measure: held_out
        unit: *fit-and-article
        difference: {layer: [8, 0]}
        expect: {above: 0}
        why: *direction
    estimates:
      - id: the-same-in-multilingual-bert
        experiment: pairs
        each: pairing
        measure: held_out
        unit: *language-pair
        difference: {layer: [12, 0]}
    plots:
      - <<: *by-layer
        title: Held-out similarity between source languages
        experiment: into-english
        where: {change: source}
        y: held_out
        by: pairing
        panels: stack

  - id: decoding-depends-on-source
    statement: Into English, the decoder's states differ by source language.
    central: true
    scales: *full
    falsifier: >-
      For the same English text, the top decoder layer moves no further with the source language
      than with one word of the prompt, pooled or token by token.
    note: >-
      The decoder is fed the reference translation, so that its tokens are the same. A new source
      sentence is a far larger change than one word, so almost any model would pass.
    preconditions: [*flan-translates]
    checks:
      - <<: *beyond-wording
        experiment: into-english
        where: {stack: decoder, layer: 8, target: eng_Latn}
        each: pairing
        difference: {change: [source, wording]}
        why: Any change of input moves the states. That of the source must move them further.
    estimates:
      - &decoder-svcca
        <<: *top-svcca
        experiment: into-english
        where: {stack: decoder, layer: 8, target: eng_Latn}
      - {<<: *decoder-svcca, id: shuffled-floor, measure: floor}
      - {<<: *decoder-svcca, id: kept-directions, measure: kept_first}

  - id: directions-form-two-groups
    statement: Pairs into English and pairs out of English form separate groups.
    scales: *full
    falsifier: At the top of the encoder, one group's pairs are no nearer to each other than to the other's.
    note: >-
      Pairs out of English share their text, so their half of this is nearly automatic. This first
      read inconclusive, under an allowance for unseen collapses that left its check unable to fail.
      That allowance was taken off crossed units after the result was seen.
    preconditions: [{<<: *t5-translates, experiment: flan-quality}]
    checks:
      - id: within-above-between
        experiment: into-english
        where: {stack: encoder, layer: 8, pairing: pooled, change: [source, target]}
        each: change
        pool: pair
        measure: held_out
        unit: *fit-and-article
        difference: [{}, {where: {change: both}}]
        expect: {above: 0}
        why: *direction

  - id: high-resource-languages-resist
    statement: The representations of high-resource languages move least under any fine-tuning.
    source: Section 4
    central: true
    scales: *full
    falsifier: Languages that the vocabulary splits more finely shift no more than the others.
    note: &tuning-note >-
      The language is the unit, so intervals take the fine-tuning runs and the sentences as given.
      The stand-in knows few languages, and is too weak to decide unless its precondition holds.
      After its translation quality had been seen, the rate was lowered and the standard scale was
      cut for time. No shift had been seen, and no language or margin changed.
    preconditions:
      - &translates-most
        <<: *t5-translates
        id: translates-most-languages
        experiment: tuning-quality
        holds: most
    checks:
      - &resource
        id: shift-rises-with-fertility
        experiment: tuning
        where: {layer: top, relation: {not: [same]}}
        pool: [tuned_on, seed]
        measure: pooled_shift
        unit: language
        correlation: fertility
        fit: across
        ranks: true
        expect: {above: 0}
        why: *direction
    estimates:
      - &tuned-svcca
        id: in-sample-svcca
        experiment: tuning
        each: layer
        pool: [tuned_on, seed]
        measure: pooled_svcca
        unit: language
        exact: true
      - {<<: *tuned-svcca, id: shuffled-floor, measure: pooled_floor}
      - {<<: *tuned-svcca, id: kept-directions, measure: pooled_kept_first}
    plots:
      - &shifts
        kind: heatmap
        title: Pooled shift of the top encoder layer
        experiment: tuning
        where: {layer: top}
        pool: seed
        x: language
        y: tuned_on
        value: pooled_shift
      - {<<: *shifts, title: Token shift of the top encoder layer, value: token_shift}

  - id: relatives-resist
    statement: Languages related to the fine-tuning language move less.
    source: Section 4
    central: true
    scales: *full
    falsifier: A language shifts no less when a language of its genus is fine-tuned on.
    note: *tuning-note
    preconditions: [*translates-most]
    checks:
      - <<: &relatives
          id: related-minus-unrelated
          experiment: tuning
          # Without Chichewa, each run is on both sides, so a run that moves everything cancels.
          where: {layer: top, tuned_on: {not: [nya_Latn]}}
          pool: [tuned_on, seed]
          measure: pooled_shift
          log: pooled_shift
          unit: language
          difference: {relation: [related, unrelated]}
        expect: {below: 0}
        why: *direction

  - id: fine-tuning-order-survives-token-alignment
    statement: Which languages resist fine-tuning is no artefact of mean pooling.
    by: review
    scales: *full
    falsifier: Token shifts rank the languages otherwise, or do not rise as resources fall.
    note: *tuning-note
    preconditions: [*translates-most]
    checks:
      - <<: *resource
        id: token-and-pooled-ranks-agree
        measure: token_shift
        correlation: pooled_shift
        expect: {above: 0.5}
        why: One half is the usual mark of a large correlation.
      - {<<: *resource, measure: token_shift}
    estimates:
      - {<<: *relatives, measure: token_shift, log: token_shift}

  - id: shift-tracks-quality
    statement: The more a language's representation shifts, the more its translation quality falls.
    source: Section 4
    scales: *full
    falsifier: Across languages, shift and relative change in quality are not strongly opposed.
    note: >-
      chrF replaces BLEU, which is too coarse on few sentences and a weak model. A language that the
      model cannot translate has no quality to lose, so ten, the fewest for an interval, must be
      translated. The rate was lowered and the standard scale cut after translation quality, but no
      shift, had been seen.
    preconditions:
      - &translates-ten {<<: *translates-most, id: translates-ten-languages, holds: 10}
    checks:
      - <<: &tracks
          id: shift-against-chrf
          experiment: tuning
          where: {layer: top, relation: {not: [same]}}
          pool: [tuned_on, seed]
          measure: pooled_shift
          unit: language
          correlation: chrf_relative_change
          fit: across
        expect: {below: -0.5}
        why: >-
          The paper calls the match very good and gives no coefficient. One half is the usual mark
          of a large correlation.
    estimates:
      - {<<: *tracks, id: token-shift-against-chrf, measure: token_shift}
      - {<<: *tracks, id: shift-against-bleu, correlation: bleu_change}
    plots:
      - kind: scatter
        title: Shift and relative change in chrF, one point per language and run
        experiment: tuning
        where: {layer: top}
        pool: seed
        x: pooled_shift
        y: chrf_relative_change
        by: tuned_on

  - id: chichewa-harms-all-alike
    statement: Fine-tuning on Chichewa into English lowers quality, and shifts all languages about equally.
    scales: *full
    falsifier: Quality does not fall, or languages differ widely in how far they shift.
    note: *tuning-note
    preconditions: [*translates-ten]
    checks:
      - &chichewa
        id: quality-falls
        experiment: tuning
        where: {layer: top, tuned_on: nya_Latn}
        pool: seed
        measure: chrf_relative_change
        unit: language
        expect: {below: 0}
        why: *direction
      - <<: *chichewa
        id: shifts-are-alike
        measure: pooled_shift
        log: pooled_shift
        statistic: sd
        expect: {below: 0.4}
        why: A typical language is then within a factor of 1.5 of the common shift.

  - id: embeddings-survive-fine-tuning
    statement: Embeddings keep a mean correlation above 0.98 through fine-tuning.
    scales: *full
    falsifier: Their held-out correlation with themselves before fine-tuning is 0.98 or less.
    note: >-
      Short fine-tuning favours this claim, as does the lack of gradient for unseen tokens. The rate
      was lowered after translation quality, but no shift, had been seen.
    preconditions:
      - &top-moves
        id: top-layer-moves
        experiment: tuning
        where: {layer: top}
        pool: [tuned_on, seed]
        measure: pooled_shift
        unit: language
        expect: {above: 0.02}
        why: If even the top layer stays within the margin, the training was too light to test it.
    checks:
      - <<: *top-moves
        id: embeddings-stay
        where: {layer: embeddings}
        expect: {below: 0.02}
        why: The paper's 0.98.

# A model-written review, restated. `either` marks a request that predicts no outcome.
review:
  summary: >-
    The paper compares languages inside a translation model for 103 of them, by SVCCA on sentence
    means. It finds that the encoder groups related languages, that an encoding depends on the
    other language of the pair, and that well-resourced or related languages change least in
    fine-tuning.
  comments:
    - id: pooling-is-not-validated
      section: Section 2.2, Appendix A.3
      text: >-
        Every score averages a sentence over its tokens, and nothing shows that this keeps what
        matters. The paper's own token-level analysis loses the divergence at the top of the
        encoder. The groups and the fine-tuning results may owe as much to the averaging.
      answered_by:
        token-divergence-vanishes-at-the-top: pass
        families-survive-token-alignment: fail
        fine-tuning-order-survives-token-alignment: fail
    - id: align-by-cross-attention
      section: Section 3.3, Figure 5b
      text: >-
        Repeat the comparison out of English on tokens that the model's cross-attention aligns. If
        the top layer no longer diverges by target, pooling made that finding.
      answered_by: {divergence-survives-token-alignment: fail}
      correction: >-
        Out of English, both sides encode the same sentence, so their tokens already pair off
        exactly. Cross-attention is not needed to align them.
    - id: clusters-are-judged-by-eye
      section: Section 3, Figures 2 to 4
      text: >-
        The groups are read from plots. They need an index of agreement with language families and
        a test, with script and the amount of training data held fixed.
      answered_by:
        languages-cluster-by-family: either
        languages-cluster-by-family/adjusted-rand-index: either
        script-gives-way-to-family: either
      untested: No check holds the amount of training data fixed.
    - id: fine-tuning-has-no-statistics
      section: Section 4, Figure 6
      text: >-
        The match between shifts and changes in BLEU has no coefficient, and the resistance of some
        languages is read from heat maps of 12 fine-tuning languages with no repeated runs. Both
        need estimates with intervals, and the line between high and low resource should be varied.
      answered_by:
        shift-tracks-quality: either
        high-resource-languages-resist: either
        relatives-resist: either
      correction: >-
        The authors ran more than the 12 that the review counts. Their published notebook covers 40
        fine-tuning pairs.
      untested: The paper's line between high and low resource is not varied. A rank correlation needs none.
    - id: serbian-and-croatian-prove-less
      section: Section 3.2, Appendix A.5
      text: >-
        Different scripts rule out shared subwords as the reason that Serbian and Croatian meet.
        They do not rule out shared topics, domains or corpus sizes, so crediting distribution
        alone goes too far.
      answered_by: {serbian-and-croatian-meet: either}
      untested: >-
        No check asks why they meet. That would take models trained on corpora that differ in one
        respect at a time.
    - id: nothing-is-released
      severity: minor
      section: Footnote 1
      text: The paper promises its tools and gives no address, so its analysis cannot be checked.
      correction: >-
        The authors did publish a notebook, with their pairwise scores, fine-tuning scores and
        changes in BLEU. The model and the evaluation sentences are private.
