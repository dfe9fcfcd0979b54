"""Spanish prepositions, connectors, comparisons and agreement."""

from collections.abc import Iterator

from recipe.corpora.schema import Word
from recipe.grammar.es.corrections import NEGATORS
from recipe.grammar.es.pronouns import ARTICLES, MUCHO, TANTO
from recipe.grammar.spans import LabeledSpan, PhraseMatcher, make_span, select_true_keys
from recipe.grammar.tree import DependencyTree, classify_adjective_position, to_word_set

_PHRASES = PhraseMatcher(
    {
        "connectors_of_cause": "porque, ya que, puesto que, a causa de, debido a, gracias a, dado que, por culpa de",
        "connectors_of_result": "por eso, así que, por lo tanto, por tanto, entonces, de modo que, de manera que, "
        "por consiguiente, en consecuencia",
        "connectors_of_aim": "para que, a fin de, a fin de que, con el fin de, con el objetivo de",
        "connectors_of_contrast": "pero, sino, sino que, aunque, sin embargo, no obstante, en cambio, a pesar de, "
        "a pesar de que, mientras que, por el contrario, en vez de, en lugar de, aun así",
        "connectors_of_time": "cuando, mientras, en cuanto, antes de, antes de que, después de, después de que, "
        "hasta que, desde que, tan pronto como, siempre que, cada vez que",
        "connectors_of_order": "en primer lugar, luego, después, finalmente, por último, además, al final, "
        "por otra parte, por otro lado, por ejemplo, es decir, al principio, a continuación",
        "connectors_of_condition": "si, a menos que, a no ser que, con tal de que, en caso de, en caso de que, "
        "siempre y cuando, como si",
        "prepositions_of_position": "entre, encima de, debajo de, delante de, detrás de, al lado de, cerca de, "
        "lejos de, dentro de, fuera de, enfrente de, frente a, junto a, alrededor de, a la derecha de, "
        "a la izquierda de, en medio de, al fondo de, en el centro de",
        "adverbs_of_place": "aquí, ahí, allí, allá, acá, arriba, abajo, cerca, lejos, afuera, adentro",
        "adverbs_of_frequency": "siempre, nunca, a veces, a menudo, casi nunca, casi siempre, normalmente, "
        "de vez en cuando, todos los días, rara vez, muchas veces",
        "adverbs_of_time": "ayer, hoy, mañana, anoche, ahora, ya, todavía, todavía no, aún, anteayer, pronto, "
        "temprano, tarde, pasado mañana",
        "porque_and_por_qué": "porque, por qué",
    },
    {"del": "de", "al": "a"},
)
_TEMPORAL_NOUNS = to_word_set(
    "año mes semana día hora minuto segundo mañana tarde noche mediodía medianoche siglo tiempo rato momento verano "
    "invierno primavera otoño enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre "
    "diciembre lunes martes miércoles jueves viernes sábado domingo ayer hoy década"
)
_LOCATIVE_VERBS = to_word_set("ir venir llegar volver salir viajar entrar regresar vivir estar subir bajar")
_VERBS_BY_PREPOSITION = {
    "a": to_word_set(
        "empezar comenzar aprender ayudar acostumbrar atrever negar invitar asistir jugar parecer dedicar "
        "obligar enseñar renunciar referir acercar oler"
    ),
    "de": to_word_set(
        "acordar olvidar depender enamorar quejar tratar dejar acabar disfrutar hablar reír despedir "
        "arrepentir cansar alegrar enterar ocupar encargar burlar"
    ),
    "en": to_word_set("pensar confiar creer insistir tardar consistir fijar convertir participar concentrar influir"),
    "con": to_word_set("soñar casar contar enfadar enojar encontrar quedar comparar romper"),
    "por": to_word_set("preocupar preguntar interesar luchar votar optar disculpar"),
}
_APOCOPATING_ADJECTIVES = to_word_set(
    "buen bueno mal malo gran grande primer primero tercer tercero algún alguno ningún ninguno"
)
_IRREGULAR_COMPARATIVES = to_word_set("mejor mejores peor peores mayor mayores menor menores")
_NEGATIVE_WORDS = NEGATORS | to_word_set("nada nadie ningún ninguno ninguna")
_NON_QUALIFYING_ADJECTIVES = to_word_set(
    "verdad otro mismo todo mucho poco tanto tal demás cierto varios propio mío tuyo suyo nuestro"
)
_NATIONALITIES = to_word_set(
    "español francés inglés alemán italiano portugués japonés chino ruso mexicano argentino americano canadiense "
    "estadounidense brasileño chileno cubano peruano colombiano griego holandés sueco suizo coreano británico turco"
)


def label_words(tree: DependencyTree) -> Iterator[LabeledSpan]:
    """Yield the spans of the prepositions, connectors, adjectives, nouns and comparisons of `tree`."""
    yield from _PHRASES.label_phrases(tree)
    for word in tree.words:
        if word.pos == "ADP":
            yield from _label_preposition(tree, word)
        elif word.pos == "ADJ":
            yield from _label_adjective(word)
        elif word.pos == "NOUN" and word.number == "Plur":
            yield make_span(word, topic="plural_nouns")
        elif word.pos == "NUM" and word.lower.isalpha():
            yield make_span(word, topic="numbers")
        elif word.pos == "ADV" and word.lower.endswith("mente"):
            yield make_span(word, topic="adverbs_in_-mente")
        if word.lower in ("hace", "desde", "durante"):
            yield from _label_duration(tree, word)
        elif not word.form:
            yield from _label_comparison(tree, word)
            topics = {
                "negation": word.lower in _NEGATIVE_WORDS,
                "muy_and_mucho": word.lower == "muy" or word.lower in MUCHO,
                "tan_and_tanto": word.lower == "tan" or word.lower in TANTO,
                "shortened_adjectives": word.lower in _APOCOPATING_ADJECTIVES and word.pos != "ADV",
                "superlatives_in_-ísimo": "ísim" in word.lower,
            }
            if any(topics.values()):
                yield make_span(word, topic=select_true_keys(topics))


def _label_preposition(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    noun, following = tree.get_head(word), tree.get_next(word)
    governor = tree.get_head(noun)
    preposition = {"al": "a", "del": "de"}.get(word.lower, word.lower)
    if word.fused or (following.lower in ARTICLES and following.pos == "DET"):
        last = word if word.fused else following
        contraction_topic = "contracted_articles" * (preposition in ("a", "de"))
        yield make_span(word, last, topic=["prepositions_with_articles", contraction_topic], series=preposition)
    if preposition in ("por", "para") and following.lower != "qué":
        yield make_span(word, topic="por_and_para")
    if governor.lemma in _VERBS_BY_PREPOSITION.get(preposition, ()) and 0 < word.index - governor.index <= 2:
        yield make_span(word, topic="prepositions_after_verbs")
    elif following.form == "infinitive":
        yield make_span(word, topic="prepositions_before_infinitives")
    elif noun.lemma in _TEMPORAL_NOUNS:
        yield make_span(word, topic="prepositions_of_time")
    elif governor.lemma in _LOCATIVE_VERBS and preposition in (
        "a",
        "en",
        "de",
        "por",
        "hacia",
        "hasta",
        "desde",
        "para",
    ):
        yield make_span(word, topic="prepositions_of_place")
    elif preposition == "a" and noun.relation == "obj" and governor.lemma not in ("gustar", "dar", "decir"):
        yield make_span(word, topic="personal_a")
    if word.lower in ("sobre", "bajo") or (word.lower == "en" and governor.lemma in ("estar", "haber")):
        yield make_span(word, topic="simple_prepositions_of_position")


def _label_duration(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    following = tree.get_next(word)
    if word.lower != "hace":
        yield make_span(word, following if following.lower == "hace" else word, topic="desde_hace_and_durante")
    elif tree.get_previous(word).lower != "desde":
        window = tree.words[word.index + 1 : word.index + 4]
        if any(other.lemma in _TEMPORAL_NOUNS for other in window) and following.lower not in (
            "buen",
            "mal",
            "frío",
            "calor",
        ):
            yield make_span(word, topic="desde_hace_and_durante")


def _label_adjective(word: Word) -> Iterator[LabeledSpan]:
    if word.lemma not in _NON_QUALIFYING_ADJECTIVES and word.lower.isalpha():
        yield make_span(
            word,
            topic=["adjectives", "nationalities" * (word.lemma in _NATIONALITIES)],
            place=classify_adjective_position(word),
        )


def _label_comparison(tree: DependencyTree, word: Word) -> Iterator[LabeledSpan]:
    is_irregular, is_equative = word.lower in _IRREGULAR_COMPARATIVES, word.lower == "tan" or word.lower in TANTO
    if not (is_irregular or is_equative or word.lower in ("más", "menos")):
        return
    previous, following = tree.get_previous(word), tree.get_next(word)
    if previous.lower in ("al", "lo") and (word.lower in ("menos", "mejor", "tanto")):
        return
    is_gradable = not is_irregular and (following.pos in ("ADJ", "ADV") or following.form == "participle")
    modifier = following if is_gradable and following.lower not in ("que", "como") else word
    window = tree.words[word.index + 1 : word.index + 6]
    link = next(
        (
            other
            for other in window
            if other.lower == ("como" if is_equative else "que") or (other.person and other.form)
        ),
        None,
    )
    link = link if link and not link.form and link.pos != "PRON" else None
    is_definite = previous.lower in ARTICLES or (
        previous.pos == "NOUN" and tree.get_previous(previous).lower in ARTICLES and is_gradable and not link
    )
    if is_definite and not is_equative:
        first = previous if previous.lower in ARTICLES else word
        yield make_span(word, topic="superlatives", cut="word")
        yield make_span(first, word, topic="superlatives", cut="marker")
        yield make_span(first, modifier, topic="superlatives", cut=["quality", "whole"])
    elif link or (not is_equative and previous.pos != "DET" and (modifier is not word or is_irregular)):
        labels = {
            "topic": "comparatives",
            "comparison": "equal" if is_equative else "irregular" if is_irregular else "unequal",
        }
        yield make_span(word, cut=["word", "marker", "apart"], **labels)
        yield make_span(word, modifier, cut="quality", **labels)
        yield make_span(word, link if link is tree.get_next(modifier) else modifier, cut="whole", **labels)
        if link:
            yield make_span(link, cut="apart", **labels)
