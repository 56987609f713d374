"""The typed functions behind the admin pages for apps, prompts and answers."""
