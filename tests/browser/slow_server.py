"""`streamlit`, with every answer of the app 300 ms late."""

import time

from streamlit.web.cli import main

import rejection_lab.ui.answer as answering

prompt_answer = answering.answer


def late_answer(*given):
    time.sleep(0.3)
    return prompt_answer(*given)


if __name__ == "__main__":
    answering.answer = late_answer
    main()
