"""An agent that can check news: python examples/agent.py PROVIDER:MODEL"""

import sys

from langchain.agents import create_agent

from dkfnd import Detector

agent = create_agent(sys.argv[1], tools=[Detector().as_tool()])
question = "My uncle says that the Eiffel Tower was built in 1925. Is he right?"
messages = agent.invoke({"messages": [{"role": "user", "content": question}]})["messages"]

for message in messages:
    if message.type == "tool" and message.artifact:
        print("The whole report is the artifact. Its verdict:", message.artifact["verdict"])
print(messages[-1].text)
