"""The Gradio app. It calls the assistant and shows what that returns."""
