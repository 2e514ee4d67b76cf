"""English words that play the same part in a sentence about a drug and a disease.

The classes carry no verdict: training learns what each means beside a drug or an effect. They let
what is learned of "developed" pass to "ensued".
"""

ENGLISH_CUES = {
    "filler": """. / % ' " + = < > ~ ± the a an her his their its s mg g kg ml l mcg microg
        microgram micrograms mmol iu units m0 daily twice once severe mild moderate marked acute
        significant significantly markedly very also both intravenous intravenously oral orally iv
        i p v""",
    "comma": ",",
    "joiner": "and or ( ) [ ] plus",
    "pause": "; :",
    "hyphen": "-",
    "cause": """cause causes caused causing induce induces inducing produce produces produced
        producing provoke provokes provoked trigger triggers triggered elicit elicits elicited
        evoke evokes evoked precipitate precipitated precipitates led lead leads leading result
        resulted resulting responsible culprit causative""",
    "induced": "induced associated related mediated linked",
    "due": """due because owing secondary attributed attributable ascribed blamed consequence
        explained implicated""",
    "harm": """adverse side toxic toxicity toxicities reaction reactions complication
        complications complicated complicating overdose intoxication poisoning intolerance
        allergic allergy abuse""",
    "onset": """develop develops developed developing development occur occurs occurred occurring
        occurrence appear appears appeared emerged ensued followed arose erupted experienced
        experience experiences experiencing suffered onset new became noticed manifested broke
        came returned""",
    "finding": """noted observed seen found showed shows show revealed reveals detected
        demonstrated diagnosed confirmed documented exhibited evident apparent identified""",
    "complaint": """presented presents presenting admitted complained complains complaining
        reports reported describes described hospitalized hospitalised referred brought""",
    "after": "after following since post upon",
    "later": """later subsequently afterwards afterward thereafter then soon shortly next within
        overnight now eventually immediately""",
    "during": "during while whilst when",
    "before": """before prior earlier previously previous predates predated predating preceded
        baseline already beforehand recently""",
    "history": """history past known pmh hx childhood longstanding standing preexisting existing
        underlying chronic family mother father sister brother comorbidities years remote""",
    "start": """start starts started starting begin began begun beginning commenced commencing
        initiated initiating initiation introduced introduction added adding addition prescribed
        placed put restarted resumed switched changed""",
    "give": """give given gave receive receives received receiving administered administration
        took taken taking infused infusion injected injection injections dose doses cycle cycles
        course exposure exposed ingestion ingested use used using tried""",
    "keep": """takes uses continue continues continued continuing remains remained maintained
        maintenance usual regular home unchanged stable still persists persisted persistent
        ongoing""",
    "stop": """stop stopped stopping discontinue discontinued discontinuing discontinuation
        withdrawn withdrew withdrawal withdrawing held withheld ceased cessation interrupted
        suspended replaced halted""",
    "treat": """treat treats treated treating managed manage management required requiring needed
        indicated""",
    "therapy": "treatment therapy chemotherapy regimen",
    "relieve": """control controls controlled controlling relieve relieves relieved relief cure
        cured help helps helped ease eases eased alleviated alleviates ameliorated ameliorates
        effective efficacy effectively successful successfully benefit beneficial respond responds
        responded response corrected terminated eradicated aborted""",
    "resolve": """resolve resolves resolved resolving resolution improve improves improved
        improving improvement subsided settled cleared disappeared recovered recovery better
        remission regressed regression abated healed gone normalized normalised shrank faded""",
    "prevent": """prevent prevents prevented preventing prevention prophylaxis prophylactic protect
        protects protected protective protection against attenuate attenuates attenuated
        attenuation inhibit inhibits inhibited block blocks blocked reverse reverses reversed
        reversal suppress suppressed suppresses antagonized abolished counteracted""",
    "lower": "reduce reduces reduced reducing reduction decrease decreased lowered less fewer fell",
    "raise": """increase increases increased increasing raised doubled titrated higher elevated
        rose worsened worsening worse exacerbated aggravated potentiated enhanced""",
    "not": """no not never neither nor none without t denies denied deny free absent absence
        negative nothing unrelated unlikely failed ruled excluded nil""",
    "risk": "risk risks incidence rate frequency",
    "warn": """warned counselled counseled advised monitor monitored monitoring watch discussed
        screened if should avoid avoided contraindicated educated""",
    "but": "but however although though whereas yet despite",
    "for": "for",
    "with": "with",
    "by": "by from",
    "on": "on",
    "in": "in",
    "patient": "patient patients woman man child boy girl women men children subjects",
    "animal": "rat rats mice mouse dogs rabbits animals model models",
    "compare": "compared versus vs than placebo comparison",
}
