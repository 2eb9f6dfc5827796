# Where each corpus comes from, on what terms, and how it is split.
#
# A dataset's `files` map names to SHA-256 sums. A glob stands for all its matches, and
# its sum is of their contents joined in name order. `url` is a zip, or the folder of the files.
datasets:
  conll2000:
    terms: shared-task data from the Penn Treebank
    credit: Tjong Kim Sang and Buchholz 2000
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2000.zip
    in_nltk: true
    files:
      train.txt: 82033cd7a72b209923a98007793e8f9de3abc1c8b79d646c50648eb949b87cea
      test.txt: 73b7b1e565fa75a1e22fe52ecdf41b6624d6f59dacb591d44252bf4d692b1628
  conll2002:
    terms: research use only
    credit: Tjong Kim Sang 2002
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/conll2002.zip
    in_nltk: true
    files:
      esp.train: a20d95cab7d88a19a86f8c1ad6329325c99fbd9529ed978cbd7e31d4b01b4008
      esp.testa: 85c17793b77881c53d19017d9d0f1e6fb98b7ddcab54a5f24b05ed1793103c87
      esp.testb: 1f8f7a392c6d4979a5592a5794eed43d7869b46da6851bbcde99714149f1d016
      ned.train: 0a419dcb356b62c8cff38515675550b3d5dbea9f45a1c4956328dbd5cc7fcdbc
      ned.testa: 51259d4bfe52462f211d3d0b67173a7ecbfa296e199f6c6bd0895f4c78155057
      ned.testb: 2aa748edb82e6f9c4d82e57a4bed69ded18cfa4803122c75070335d513517488
  dependency_treebank:
    terms: non-commercial use only
    credit: Marcus, Santorini and Marcinkiewicz 1993, as distributed by NLTK
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/dependency_treebank.zip
    in_nltk: true
    files:
      wsj_*.dp: 02f1eaac78971b435566d6a0f04a0f6478a4eb8f73c18a8e7c44d925f6f1f81e
  UD_English-EWT:
    terms: CC BY-SA 4.0
    credit: Silveira et al. 2014; Universal Dependencies 2.16
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_English-EWT/4c89b5833a70aa5ed3a00bad2f23f57992cc7df8/
    files:
      en_ewt-ud-train.conllu: 3fb78e2b55482c8ee00caa653af436c88c9e5bc9a73ce26e4ae3ddc79d2b7e7b
      en_ewt-ud-dev.conllu: 531a54ff90d6ab12201c5a50c3e78e6ddac4de69abc4bce5d275d3cd29efe2b6
      en_ewt-ud-test.conllu: e266e515a0a7547657ed3d90d9ba46487d6bd251f27ad4269d4e8a427c8555cd
  UD_Czech-CLTT:
    terms: CC BY-SA 4.0
    credit: the treebank's contributors; Universal Dependencies 2.17
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Czech-CLTT/b1d6be45b00d0d6fb9c7ec576b2d3d822b991254/
    files:
      cs_cltt-ud-train.conllu: 6302be79c2f79f03604612f5ec8cec2d912f5ce9134c212f818384a58f6f7ee7
      cs_cltt-ud-dev.conllu: ad067342247f90fa70b973a7f7c6e00f9bbd85ee1b68ddbbafb197bbc388c9ab
      cs_cltt-ud-test.conllu: 22c4c7a972d685b9d2408b39ede626f23c39be6756c625462020dbf12223f258
  # These five are for benchmarks/raw_text.py.
  UD_French-Sequoia:
    terms: LGPL-LR
    credit: Candito, Seddah, Perrier, Guillaume; Universal Dependencies 2.16, 2025
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_French-Sequoia/0e45d60d0d6fc41cc4a7a33e33afa8f0a72066d4/
    files:
      fr_sequoia-ud-train.conllu: 56424954edf9d20a4d1184e37bfe931fb7c64da82bf2a587b4f35b828d79d767
      fr_sequoia-ud-dev.conllu: a5138dc5e8886484c2f8919e97113f56b9e4329e5cf2a999c021d6ee45e8b45d
      fr_sequoia-ud-test.conllu: a650e7a223fe191009ded17cedae740659449be20354bd68205c376de4ddef2d
  UD_Hungarian-Szeged:
    terms: CC BY-NC-SA 3.0
    credit: Farkas, Simkó, Szántó, Varga, Vincze; Universal Dependencies 2.18, 2026
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Hungarian-Szeged/3a712753d3560f871d6c9d60305eb0c1ead2b36c/
    files:
      hu_szeged-ud-train.conllu: 1e9d02111d6e842ad60d20cccfb43d8f758b4cc311d13e2044af2e285372847a
      hu_szeged-ud-dev.conllu: 8cb5b630e09d5d938ce624b06fe3abe57a631533f5aef186ba533daca6e4ab5b
      hu_szeged-ud-test.conllu: 9031ec98f775ceae6940580a1bb4ef8a2a9e9bee38c40eb9e8ce0f006b56fa59
  UD_Chinese-GSD:
    terms: CC BY-NC-SA 4.0
    credit: Shen, McDonald; Universal Dependencies 1.4, 2016
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Chinese-GSD/1daf680fe41f39e71cfe83311121cbd13f954d2e/
    files:
      zh-ud-train.conllu: 94c1ad7f8f7d545169bafbef367852b965ec5eada13d614d8e8b6b9297ee6d0d
      zh-ud-dev.conllu: 574a2c826fc4207530be65b9cd9d8d9611a9749716ab1e3349ec681b93c7a42f
      zh-ud-test.conllu: c5fe2733ca4a118725fc06d6a7dbce9952254a4a174f3bd75e13ab4d504e9970
  megagonlabs-UD_Japanese-GSD:
    terms: CC BY-SA 4.0
    credit: Megagon Labs, on UD Japanese-GSD (Omura et al.), commit of 2021
    url: https://raw.githubusercontent.com/megagonlabs/UD_Japanese-GSD/4dd49a8f2c51cc7edb6a217f06900342ef6ce2c6/
    files:
      stanza/train.bio: 5b78548c464f44c164f9eb8698ff08ac8c6ab9b22e46518d1a843f0d34365251
      stanza/dev.bio: 0fac68f958a61e69d83659c46c8e2fd80030cff4a453217963791959163eaef0
      stanza/test.bio: d696592d054c61232187bd393904ed589a4bf8810c8611e7cbb8d8dfb5ef26a4
  UD_Thai-TUD:
    terms: CC BY-SA 4.0
    credit: Sriwirote, Leong, Polpanumas, Thanyawong, Tjhi, Aroonmanakun, Rutherford, Jiamsundutsadee, Maitreenukul; Universal Dependencies 2.17, 2025
    url: https://raw.githubusercontent.com/UniversalDependencies/UD_Thai-TUD/94dadd92b41cb31da657d0e21538cc867a1e0c5a/
    files:
      th_tud-ud-train.conllu: e0d7d4aef175e4c1427585d66425dfc5ec60114b47b42a2aa0f3b9b17a82382e
      th_tud-ud-dev.conllu: ad6a334d5cebb96e86b1d1928f30515765724e6041543833ad78393e3106dc93
      th_tud-ud-test.conllu: 294547eb580d2d44aee73f131355f7a9cb552a93515bef24b855d7366a24e2f7
  wnut17:
    terms: CC BY 4.0
    credit: Derczynski et al. 2017
    url: https://raw.githubusercontent.com/leondz/emerging_entities_17/e52a2d2a71ac1a051ca2d532eef28653c5c02603/
    files:
      wnut17train.conll: 731820e13f71af324c6b55a1575ec2ce59fbaa2a0806f8f0400b98d56cd6a7a5
      emerging.dev.conll: e053b752b8155113ca66e7db08af5f2f5f43ab993694e4774f1ec5bad42312d8
      emerging.test.annotated: 2aa79b764e56ec9264a1b30fdd9b70195bd00ff400b62edd8f399d5f13c178f0
  NYTK-NerKor:
    terms: CC BY-SA 4.0
    credit: Simon and Vadász 2021
    url: https://github.com/nytud/NYTK-NerKor/archive/7c9c5b5f1f3ec7f94e724e0b92f3afa8eb262d00.zip
    copies: data/train/news/globv_5.conllup  # it is data/test/news/globv_22.conllup
    files:
      data/train/*/*.conllup: c674a217146df423cc8294f9715724b1a42e33d4089d586f8a28da545440845a
      data/devel/*/*.conllup: 67610c1639c220442a567d4dac10c54a6346b17f0389dfb24e8f2ad20735171e
      data/test/*/*.conllup: 3759747694b33867323ad1853d232df2603f088ffd83cf03fa13745706705545
  brown:
    terms: redistribution permitted
    credit: Francis and Kučera 1964, as distributed by NLTK
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/brown.zip
    in_nltk: true
    files:
      c[a-r][0-9][0-9]: cbc711696316d4aa801b51d6a062c4bc5a2c5f85abdf4ca5a51f6e11a50c1bc8
  cora:
    terms: none stated
    credit: McCallum et al. 2000, as distributed with ParsCit
    url: https://raw.githubusercontent.com/knmnyn/ParsCit/120a7583012ab5a6e11e73d89a98c65b649dd6e7/doc/
    files:
      cora.tagged.txt: 491e0eed43aed3239b3bb986a98ea5712e29de1bc604cfbc0f2b243b2e444e9f
  us50:
    terms: University of Illinois/NCSA Open Source License
    credit: Sunita Sarawagi 2004, as distributed with usaddress
    url: https://raw.githubusercontent.com/datamade/usaddress/aa7699b53a0843fc443f9e87285b88cbd9eaf50a/raw/
    files:
      us50.train.tagged: 69e8a413b737f5085d5c61e4c269a13f4819d3403691530c5b1d9ff8c8982993
      us50.test.tagged: a90b1075b0ab988a401e3eeba3f8abdee7e3245a52f9fef69621e41a2df09620
  spacy-lookups-data:
    terms: MIT licence
    credit: Explosion
    pip: spacy-lookups-data==1.0.5
    files:
      en_lexeme_cluster.json.gz: 0980a4bad49eaf7da2cfdf20024cd4eb8bb507bf4d26e69c561c975a50ce718c
      es_lexeme_cluster.json.gz: 11c2be84b6fd806e49435ab4ca5b28c4e84437617662dda85ce2979005176891
  en_core_web_lg:
    terms: MIT licence
    credit: Explosion
    conda: spacy-model-en_core_web_lg==3.8.0
    files:
      vocab/key2row: c8163b927a234a675074bb38ce62c17a57182998dc83fb9275d35500559a582a
      vocab/strings.json: efd814b36290d2513b683c924571d9e3b25bf6c60bb89c13cb8c3436d2cb6cfa
      vocab/vectors: dd82f972c4fca3d440c505cdd94c88efdded56457cc86851d584b751f7dea673
  es_core_news_md:
    terms: GNU GPL 3.0
    credit: Explosion
    conda: spacy-model-es_core_news_md==3.8.0
    files:
      vocab/key2row: e8671a09a41a5b75945090b0587993eff21adca55f626dae7bb36f159a6eb5f7
      vocab/strings.json: 075e99764ce5265fb5a2345aac18d6ced24ad612ad238378908b52b15bc38136
      vocab/vectors: e62c4610ae1cf28f17f80020f38ac20d3f8c57b10c348d4403141e16e79b7664
  nl_core_news_md:
    terms: CC BY-SA 4.0
    credit: Explosion
    conda: spacy-model-nl_core_news_md==3.8.0
    files:
      vocab/key2row: ddda0a930dffdd98fddc95a4b6cd01641cca5f1715541eb68459c7a7e911fa34
      vocab/strings.json: 802cefdd2c25b04a2ec17e38089e4e4edf359d2d6e70f9cfcbdc371a19d92d9c
      vocab/vectors: 47fe6bf8c9534e1374c526fc782cbcf9bab4f6b51f9f17e7bbe92618fb834fcc
  generated:
    kind: generated
    terms: made by mixtron from a toy grammar; not real text
    credit: mixtron

  # Never downloaded, and read where they lie. Copies differ in bytes, so they have no checksums.
  conll2003:
    kind: licensed
    terms: Reuters text, under an agreement with NIST
    credit: Tjong Kim Sang and De Meulder 2003
  ptb:
    kind: licensed
    terms: under a licence from the Linguistic Data Consortium
    credit: Marcus, Santorini and Marcinkiewicz 1993
  pdt:
    kind: licensed
    terms: under the licence of the CoNLL-X shared task's Czech data
    credit: Böhmová et al. 2003; Buchholz and Marsi 2006
  ramshaw-marcus:
    kind: licensed
    terms: Penn Treebank text, under a licence from the Linguistic Data Consortium
    credit: Ramshaw and Marcus 1995

# A split is a file, a glob, or a range `FIRST..LAST` of names. `counts` are the (sentences, tokens)
# of the files; `dev_last` then moves so many sentences from the end of train to dev. `experiment` names
# a study's published figures that are shown beside ours; unless the corpus is the `original`, it is
# labelled as a stand-in.
corpora:
  wsj-pos: &wsj
    title: WSJ sample, POS
    language: English
    dataset: dependency_treebank
    task: pos
    train: wsj_0001.dp..wsj_0159.dp
    dev: wsj_0160.dp..wsj_0179.dp
    test: wsj_0180.dp..wsj_0199.dp
    label_column: 1
    counts: {train: [3396, 81793], dev: [273, 6327], test: [245, 5964]}
    labels: 45
    experiment: collins2002-pos
  conll2000-chunk: &conll2000
    title: CoNLL-2000, all chunks
    language: English
    dataset: conll2000
    task: chunk
    train: train.txt
    test: test.txt
    dev_last: 894
    counts: {train: [8936, 211727], test: [2012, 47377]}
    labels: 22
  conll2000-np:
    <<: *conll2000
    title: CoNLL-2000, NP chunks
    types: [NP]
    labels: 3
    experiment: collins2002-np
  conll2002-es: &conll2002
    title: CoNLL-2002, Spanish NER
    language: Spanish
    dataset: conll2002
    task: ner
    train: esp.train
    dev: esp.testa
    test: esp.testb
    counts: {train: [8323, 264715], dev: [1915, 52923], test: [1517, 51533]}
    labels: 9
    experiment: mcdonald2010-ner
  conll2002-nl:
    <<: *conll2002
    title: CoNLL-2002, Dutch NER
    language: Dutch
    train: ned.train
    dev: ned.testa
    test: ned.testb
    counts: {train: [15806, 202644], dev: [2895, 37687], test: [5195, 68875]}
  ewt-upos: &ewt
    title: UD English EWT, UPOS
    language: English
    dataset: UD_English-EWT
    task: pos
    train: en_ewt-ud-train.conllu
    dev: en_ewt-ud-dev.conllu
    test: en_ewt-ud-test.conllu
    counts: {train: [12544, 204577], dev: [2001, 25147], test: [2077, 25094]}
    labels: 17
  ewt-xpos:
    <<: *ewt
    title: UD English EWT, XPOS
    label_column: XPOS
    labels: 49
    experiment: collins2002-pos
  cltt-xpos: &cltt
    title: UD Czech CLTT, XPOS
    language: Czech
    dataset: UD_Czech-CLTT
    task: pos
    train: cs_cltt-ud-train.conllu
    dev: cs_cltt-ud-dev.conllu
    test: cs_cltt-ud-test.conllu
    label_column: XPOS
    counts: {train: [467, 13894], dev: [316, 10710], test: [338, 11409]}
    labels: 300
  cltt-upos:
    <<: *cltt
    title: UD Czech CLTT, UPOS
    label_column: UPOS
    labels: 15
  wnut17:
    title: WNUT-17 NER
    language: English
    dataset: wnut17
    task: ner
    train: wnut17train.conll
    dev: emerging.dev.conll
    test: emerging.test.annotated
    counts: {train: [3394, 62730], dev: [1009, 15733], test: [1287, 23394]}
    labels: 13
    experiment: mcdonald2010-ner
  nerkor-ner: &nerkor
    title: NYTK-NerKor, Hungarian NER
    language: Hungarian
    dataset: NYTK-NerKor
    task: ner
    train: data/train/*.conllup
    dev: data/devel/*.conllup
    test: data/test/*.conllup
    label_column: CONLL:NER
    label_map: {V: O}  # one stray label, on a slash in data/train/legal/jrc_1.conllup
    counts: {train: [52758, 810337], dev: [6996, 103657], test: [6752, 103025]}
    labels: 9
    experiment: mcdonald2010-ner
  nerkor-xpos:
    <<: *nerkor
    title: NYTK-NerKor, Hungarian morphology
    task: pos
    label_column: XPOS
    label_map: {}
    labels: 1500
    experiment: null
  nerkor-upos:
    <<: *nerkor
    title: NYTK-NerKor, Hungarian UPOS
    task: pos
    label_column: UPOS
    label_map: {}
    labels: 16
    experiment: null
  brown-pos:
    title: Brown corpus, POS
    language: English
    dataset: brown
    task: pos
    # By the last digit of a file's number, so that each of the 15 genres is in every split.
    train: c??[0-47-9]
    dev: c??5
    test: c??6
    format: inline
    # 472 tags become 104: no marks of foreign words, titles, headlines and cited words, and of a
    # contraction only the first part.
    label_cut: ^fw-|-(tl|hl|nc)|\+.*
    counts: {train: [45580, 921915], dev: [5914, 120857], test: [5846, 118420]}
    labels: 104
    experiment: collins2002-pos
  cora:
    title: Cora citations, fields
    language: English
    dataset: cora
    task: ner
    train: cora.tagged.txt
    format: fields
    counts: {train: [500, 11609]}
    labels: 26
  us-addresses: &addresses
    title: US addresses, fields
    language: English
    dataset: us50
    task: ner
    train: us50.train.tagged
    test: us50.test.tagged
    format: field-lines
    counts: {train: [51, 337], test: [690, 4648]}
    labels: 16
  us-addresses-joined:
    <<: *addresses
    title: US addresses, with one field for the street
    # Only the training file gives the street's kind, such as Road, a field of its own.
    label_map: {B-4: I-3, I-4: I-3}
  wsj-parse:
    title: WSJ sample, dependencies
    language: English
    dataset: dependency_treebank
    task: parse
    train: wsj_0001.dp..wsj_0159.dp
    dev: wsj_0160.dp..wsj_0179.dp
    test: wsj_0180.dp..wsj_0199.dp
    counts: {train: [3396, 81793], dev: [273, 6327], test: [245, 5964]}
    experiment: mcdonald2010-parse
  ewt-parse:
    <<: *ewt
    title: UD English EWT, dependencies
    task: parse
    experiment: mcdonald2010-parse
  cltt-parse:
    <<: *cltt
    title: UD Czech CLTT, dependencies
    task: parse
    experiment: mcdonald2010-parse

  pdt-parse:
    title: Prague Dependency Treebank, in the CoNLL-X split
    language: Czech
    dataset: pdt
    task: parse
    train: czech_pdt_train.conll
    test: czech_pdt_test.conll
    dev_last: 2000  # the shared task had no development set
    sentence_counts: {train: 72703, test: 365}  # McDonald et al. 2010 give no token counts
    counts_may_differ: true
    experiment: mcdonald2010-parse
    original: true
  conll2003:
    title: CoNLL-2003, English NER
    language: English
    dataset: conll2003
    task: ner
    train: eng.train
    dev: eng.testa
    test: eng.testb
    counts: {train: [14041, 203621], dev: [3250, 51362], test: [3453, 46435]}
    labels: 9
    experiment: mcdonald2010-ner
    original: true
  ptb-pos:
    title: Penn Treebank WSJ, POS
    language: English
    dataset: ptb
    task: pos
    train: wsj_0000.mrg..wsj_1899.mrg
    dev: wsj_1900.mrg..wsj_2199.mrg
    test: wsj_2200.mrg..wsj_2499.mrg
    counts: {train: [38219, 912344], dev: [5527, 131768], test: [5462, 129654]}
    counts_may_differ: true  # between releases; the tables then call it a stand-in
    labels: 45
    experiment: collins2002-pos
    original: true
  rm-np:
    title: Ramshaw and Marcus, NP chunks
    language: English
    dataset: ramshaw-marcus
    task: chunk
    train: wsj_15_18_train
    dev: wsj_21_dev
    test: wsj_20_test
    dev_last: 894  # only for a copy without section 21
    counts: {train: [8936, 211727], test: [2012, 47377]}
    counts_may_differ: true
    labels: 3
    experiment: collins2002-np
    original: true

  demo-pos: &demo
    title: generated toy text, POS
    dataset: generated
    task: pos
    train: train.conll
    dev: dev.conll
    test: test.conll
    label_column: 1
  demo-chunk:
    <<: *demo
    title: generated toy text, chunks
    task: chunk
    label_column: 2
  demo-ner:
    <<: *demo
    title: generated toy text, NER
    task: ner
    label_column: 3
  demo-parse:
    <<: *demo
    title: generated toy text, dependencies
    task: parse
    train: train.trees
    dev: dev.trees
    test: test.trees

# Word clusters and vectors that a config may name in place of a file.
lexicons:
  spacy-clusters-en: {kind: clusters, dataset: spacy-lookups-data, file: en_lexeme_cluster.json.gz}
  spacy-clusters-es: {kind: clusters, dataset: spacy-lookups-data, file: es_lexeme_cluster.json.gz}
  spacy-vectors-en: {kind: vectors, dataset: en_core_web_lg, file: vocab}
  spacy-vectors-es: {kind: vectors, dataset: es_core_news_md, file: vocab}
  spacy-vectors-nl: {kind: vectors, dataset: nl_core_news_md, file: vocab}
