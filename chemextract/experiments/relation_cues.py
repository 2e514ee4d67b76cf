"""English words that play the same part in a sentence about a drug and a disease.

The classes carry no verdict: training learns what each means beside a drug or an effect. They let
what is learned of "developed" pass to "ensued". A word with a star stands for its regular forms.
"""

_CLASSES = {
    "filler": """. / % ' " + = < > ~ ± the a an her his their its s mg g kg ml l mcg microg
        microgram* mmol iu units m0 daily twice weekly nightly bid tid severe mild moderate marked
        acute profound significant significantly markedly very also both intravenous intravenously
        oral orally iv im po i p v completely fully rapidly quickly promptly gradually greatly""",
    "comma": ",",
    "joiner": "and or ( ) [ ] plus",
    "pause": "; :",
    "hyphen": "-",
    "cause": """cause* induce induces inducing produce* provoke* trigger* elicit* evoke*
        precipitate* led lead leads leading resulted resulting responsible culprit causative
        offending explains unmasked made contribute*""",
    "induced": "induced associated related mediated linked",
    "due": """due because owing secondary attributed attributable ascribed blamed consequence result
        explained implicated traced""",
    "harm": """adverse side toxic toxicity toxicities reaction* complication* complicate* overdose
        intoxication poisoning intolerance intolerable allergic allergy abuse cost expense price
        unfortunately""",
    "onset": """develop* development occur* occurrence appear* emerge* ensue* followed arose erupt*
        experience* suffer* onset new newly became become* notice* manifested supervened surfaced
        sudden suddenly abrupt woke awoke""",
    "finding": """noted notes observed seen found show* shown reveal* detected demonstrate*
        diagnosed confirmed documented exhibit* evident apparent obvious identified discovered
        recorded""",
    "complaint": """present* admitted readmitted complain* reports reported reporting describe*
        hospitalized hospitalised referred brought came comes returned returns endorses attended
        arrived called phoned""",
    "after": "after following since post upon",
    "later": """later subsequently afterwards afterward thereafter then soon shortly next within
        overnight now eventually immediately today tonight""",
    "time": """minute* hour* day* week* month* night* morning evening afternoon yesterday
        fortnight""",
    "during": "during while whilst when",
    "before": """before prior earlier previously previous predate* antedate* preceded baseline
        already beforehand""",
    "recent": "recent recently just",
    "history": """history past known pmh hx childhood longstanding standing preexisting existing
        underlying chronic family mother father sister brother comorbidities remote lifelong old
        background hereditary congenital""",
    "start": """start* begin* began begun commence* initiate* initiation introduce* introduction
        add* addition prescribe* placed put restart* resume* switch* changed ordered""",
    "give": """give* given gave receive* administer* administration took taken taking infuse*
        infusion* injected injection* dose* cycle* course exposure exposed ingestion ingested use
        used using tried got applied completed finished swallowed""",
    "keep": """takes uses continue* remain* maintained maintenance usual regular unchanged stable
        still persist* persistent ongoing refilled""",
    "stop": """stop* discontinue* discontinuation withdrawn withdrew withdrawal withdrawing held
        hold withheld cease* cessation interrupted suspended replaced halted""",
    "treat": """treat* manage* management require* need* indicated necessitate* prompted
        premedicated""",
    "therapy": "treatment therapy chemotherapy regimen",
    "relieve": """control controls controlled controlling relieve* relief cure* help* ease*
        alleviate* ameliorate* effective efficacy effectively successful successfully benefit*
        beneficial respond* response correct* terminate* eradicate* abort* shorten* soothe* calm*
        palliate* eliminate* converted stabilized stabilised works worked goal target""",
    "resolve": """resolve* resolution improve* improvement subside* settle* cleared clears clearing
        disappear* recover* recovery better remission remitted regress* regression abate* heal* gone
        normalized normalised shrank shrunk fade* lifted vanished lessen* diminish* quiescent away
        receded defervesced""",
    "prevent": """prevent* prevention prophylaxis prophylactic prophylactically protect* protective
        protection against attenuate* attenuation inhibit* block* reverse* reversal suppress*
        antagonized abolish* counteract* averted""",
    "lower": "reduce* reduction decrease* lowered lowers less fewer fell dropped",
    "raise": """increase* raised doubled tripled titrated uptitrated escalated higher elevated rose
        worsen* worse exacerbate* aggravate* potentiate* enhanced""",
    "not": """no not never neither nor none without t denies denied deny free absent absence
        negative nothing unrelated unlikely failed ruled excluded nil""",
    "risk": "risk* incidence rate frequency",
    "warn": """warn* counselled counseled advise* monitor* watch* discussed screened if should
        avoid* contraindicated educated told informed cautioned worried concerned fears""",
    "but": "but however although though whereas yet despite",
    "for": "for",
    "with": "with",
    "by": "by from",
    "on": "on",
    "in": "in",
    "patient": "patient* pt woman man child boy girl women men children subjects",
    "animal": "rat rats mice mouse dogs rabbits animals model models",
    "compare": "compared versus vs than placebo comparison",
}


def _forms(word: str) -> str:
    if not word.endswith("*"):
        return word
    base = word[:-1]
    # Of the two spellings of a last consonant, the wrong one matches nothing.
    stems = [base[:-1]] if base.endswith("e") else [base, base + base[-1]]
    endings = [stem + ending for stem in stems for ending in ("es", "ed", "ing")]
    return " ".join([base, base + "s", *endings])


ENGLISH_CUES = {name: " ".join(map(_forms, words.split())) for name, words in _CLASSES.items()}
